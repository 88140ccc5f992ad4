#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/files.hpp"

struct ssl_ctx_st;

namespace tidemark {

/// A real HTTP server on a free port of 127.0.0.1.
class HttpServer {
 public:
  struct Request {
    std::string head;
    std::string body;
    std::chrono::steady_clock::time_point time;
  };

  enum class Security { none, tls };

  /// Each reply is a status with any headers, such as "429 Busy\r\nRetry-After: 1", and after "\n\n" any body, in which
  /// {url} is the server's; or "stall", to say nothing until the client leaves; or "drop", to hang up. After the last
  /// it answers 200.
  explicit HttpServer(std::vector<std::string> replies = {}, Security security = Security::none);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  [[nodiscard]] std::string url() const {
    return (tls_ ? "https://127.0.0.1:" : "http://127.0.0.1:") + std::to_string(port_);
  }
  /// Its own, self-signed.
  [[nodiscard]] std::string certificate() const;
  void slow_down(std::chrono::milliseconds pause) { pause_ = pause; }
  [[nodiscard]] std::vector<Request> requests();

 private:
  void serve(const Descriptor& client);

  std::vector<std::string> replies_;
  Descriptor listener_;
  int port_ = 0;
  std::shared_ptr<ssl_ctx_st> tls_;
  std::atomic<std::chrono::milliseconds> pause_{};
  std::mutex mutex_;
  std::vector<Request> requests_;
  std::thread thread_;
};

}  // namespace tidemark
