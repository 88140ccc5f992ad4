#pragma once

#include <memory>
#include <string>

#include "core/text.hpp"
#include "core/time.hpp"

namespace tidemark {

struct HttpRequest {
  std::string method;
  std::string url;
  Names headers{};
  std::string body{};  ///< For POST.
  Millis timeout{};
  std::string user{};  ///< With `password`, for basic authentication.
  std::string password{};
  std::string ca_file{};       ///< In place of the system's certificates. The server's is always verified.
  std::size_t most_bytes = 0;  ///< Of the reply's body. With 0 it is not kept.
  bool direct = false;         ///< Never through the environment's proxy.
};

struct HttpReply {
  long status = 0;         ///< 0 if the server did not answer.
  std::string failure{};   ///< Why the exchange broke off, if it did. It names no host.
  bool untrusted = false;  ///< That was for want of a secure connection.
  Millis retry_after{};
  std::string body{};
};

/// Keeps its connection between requests, and follows no redirects.
class HttpClient {
 public:
  HttpClient();
  [[nodiscard]] HttpReply send(const HttpRequest& request);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

}  // namespace tidemark
