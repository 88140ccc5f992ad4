#include "support/http_server.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <array>
#include <cstdlib>

namespace tidemark {

HttpServer::HttpServer(std::vector<std::string> replies)
    : replies_{std::move(replies)}, listener_{::socket(AF_INET, SOCK_STREAM, 0)} {
  ::setenv("no_proxy", "127.0.0.1", 1);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(listener_.number(), generic, size) != 0 || ::listen(listener_.number(), 8) != 0 ||
      ::getsockname(listener_.number(), generic, &size) != 0)
    throw_system_error("127.0.0.1", "listen on");
  port_ = ntohs(address.sin_port);
  thread_ = std::thread{[this] {
    for (int client = 0; (client = ::accept(listener_.number(), nullptr, nullptr)) >= 0;) serve(Descriptor{client});
  }};
}

HttpServer::~HttpServer() {
  ::shutdown(listener_.number(), SHUT_RDWR);
  thread_.join();
}

std::vector<HttpServer::Request> HttpServer::requests() {
  const std::scoped_lock lock{mutex_};
  return requests_;
}

void HttpServer::serve(const Descriptor& client) {
  std::string bytes;
  const auto receive = [&] {
    std::array<char, 4096> block{};
    const ssize_t count = ::recv(client.number(), block.data(), block.size(), 0);
    if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
    return count > 0;
  };
  while (bytes.find("\r\n\r\n") == std::string::npos) {
    if (!receive()) return;
  }
  const std::size_t head_size = bytes.find("\r\n\r\n") + 4;
  const std::size_t body_size = std::stoul(bytes.substr(bytes.find("Content-Length: ") + 16));
  while (bytes.size() < head_size + body_size) {
    if (!receive()) return;
  }
  std::unique_lock lock{mutex_};
  const std::string reply = requests_.size() < replies_.size() ? replies_[requests_.size()] : "200 OK";
  requests_.push_back({bytes.substr(0, head_size), bytes.substr(head_size), std::chrono::steady_clock::now()});
  lock.unlock();
  if (reply == "stall") receive();
  if (reply == "stall" || reply == "drop") return;
  const std::string response = "HTTP/1.1 " + reply + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
  ::send(client.number(), response.data(), response.size(), MSG_NOSIGNAL);
}

}  // namespace tidemark
