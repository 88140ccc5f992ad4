#pragma once

#include <functional>
#include <string>

#include "base/time.hpp"

namespace tidemark {

struct AwsKey {
  std::string id{};  ///< Empty for none: requests are then not signed.
  std::string secret{};
  std::string session_token{};
  Timestamp expires = Timestamp::max();

  /// Throws Error, which quotes no part of it.
  void require_sound() const;
};

/// Gives a key that will last for some minutes. Any thread may call it. Throws Error, which quotes no credential.
using AwsKeySource = std::function<AwsKey()>;

/// Runs the command of a profile's credential_process.
[[nodiscard]] AwsKeySource keys_of_process(const std::string& command);

/// A token that a CI runner or a cluster has put into a file, and the role that it may take.
struct WebIdentity {
  std::string token_file;
  std::string role;
  std::string session_name;
  std::string sts_url;
  std::string ca_file;
};

[[nodiscard]] AwsKeySource keys_of_web_identity(const WebIdentity& identity);

}  // namespace tidemark
