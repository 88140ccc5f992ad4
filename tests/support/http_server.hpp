#pragma once

#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/files.hpp"

namespace tidemark {

/// A real HTTP server on a free port of 127.0.0.1.
class HttpServer {
 public:
  struct Request {
    std::string head;
    std::string body;
    std::chrono::steady_clock::time_point time;
  };

  /// Each reply is a status with any headers, such as "429 Busy\r\nRetry-After: 1"; or "stall", to say nothing until
  /// the client leaves; or "drop", to hang up. After the last it answers 200.
  explicit HttpServer(std::vector<std::string> replies = {});
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  [[nodiscard]] std::vector<Request> requests();

 private:
  void serve(const Descriptor& client);

  std::vector<std::string> replies_;
  Descriptor listener_;
  int port_ = 0;
  std::mutex mutex_;
  std::vector<Request> requests_;
  std::thread thread_;
};

}  // namespace tidemark
