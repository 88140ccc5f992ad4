#pragma once

#include <map>
#include <string>
#include <string_view>

#include "data/storage/aws_key.hpp"
#include "data/storage/patience.hpp"

namespace tidemark {

/// What AWS's variables and profile files say. Nothing else is asked, and least of all an instance's metadata.
struct AwsSettings {
  AwsKeySource key{};
  std::string region{};
  std::string endpoint{};  ///< Without a last slash. Empty for AWS itself.
  std::string ca_file{};
  int attempts = k_usual_attempts;

  /// Throws Error, which quotes no credential.
  static AwsSettings load();
};

/// Whether it can be part of a host's name, as a region and a bucket are.
[[nodiscard]] bool is_host_part(std::string_view name);

/// The keys of one section of a profile file. A key that is nested in another is named as in `s3.endpoint_url`.
[[nodiscard]] std::map<std::string, std::string> aws_section(std::string_view text, const std::string& section);

}  // namespace tidemark
