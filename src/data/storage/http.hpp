#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "base/text.hpp"
#include "base/time.hpp"

namespace tidemark {

struct HttpRequest {
  std::string method;
  std::string url;
  Names headers{};
  std::string body{};  ///< For POST and PUT.
  Millis timeout{};
  std::string user{};  ///< With `password`, for basic authentication.
  std::string password{};
  std::string ca_file{};       ///< In place of the system's certificates. The server's is always verified.
  std::size_t most_bytes = 0;  ///< Of the reply's body. With 0 it is not kept.
  bool direct = false;         ///< Never through the environment's proxy.
  bool keeps_dots = false;     ///< A . or .. in the path is a name like any other, as it is in an object's key.
  /// Takes the body of a success, as it is stored, in place of the reply. False ends the exchange. It must not throw.
  std::function<bool(std::string_view)> take{};
  std::chrono::seconds longest_silence{};  ///< 0 for no limit.
};

struct HttpReply {
  long status = 0;         ///< 0 if the server did not answer.
  std::string failure{};   ///< Why the exchange broke off, if it did. It names no host.
  bool untrusted = false;  ///< That was for want of a secure connection.
  bool declined = false;   ///< Or because the body was not taken.
  Millis retry_after{};
  std::string body{};
  std::map<std::string, std::string> headers{};  ///< By their names in lower case.
  std::string redirect{};                        ///< The whole URL that it points to.

  [[nodiscard]] bool is_success() const { return failure.empty() && status / 100 == 2; }
  /// Empty if there is none.
  [[nodiscard]] std::string header(const std::string& name) const;
};

/// Keeps its connection between requests, and follows no redirects.
class HttpClient {
 public:
  HttpClient();
  [[nodiscard]] HttpReply send(const HttpRequest& request);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

/// With each byte but letters, digits and -._~ as %XX.
[[nodiscard]] std::string percent_encoded(std::string_view text);
/// With each %XX as its byte.
[[nodiscard]] std::string percent_decoded(const std::string& text);

}  // namespace tidemark
