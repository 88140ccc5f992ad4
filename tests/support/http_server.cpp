#include "support/http_server.hpp"

#include <arpa/inet.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "base/text.hpp"

namespace tidemark {
namespace {

constexpr int k_most_silent_ms = 10'000;

using Stream = std::unique_ptr<BIO, void (*)(BIO*)>;

std::shared_ptr<SSL_CTX> self_signed() {
  const std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key{EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"),
                                                           EVP_PKEY_free};
  const std::unique_ptr<X509, void (*)(X509*)> certificate{X509_new(), X509_free};
  X509* own = certificate.get();
  X509_gmtime_adj(X509_getm_notBefore(own), -60);
  X509_gmtime_adj(X509_getm_notAfter(own), 3600);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(own), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>("127.0.0.1"), -1, -1, 0);
  X509_set_issuer_name(own, X509_get_subject_name(own));
  X509_set_pubkey(own, key.get());
  X509_sign(own, key.get(), nullptr);
  std::shared_ptr<SSL_CTX> context{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
  SSL_CTX_use_certificate(context.get(), own);
  SSL_CTX_use_PrivateKey(context.get(), key.get());
  return context;
}

}  // namespace

HttpServer::HttpServer(std::vector<std::string> replies, Security security)
    : replies_{std::move(replies)}, listener_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
  ::setenv("no_proxy", "127.0.0.1", 1);
  std::signal(SIGPIPE, SIG_IGN);
  if (security == Security::tls) tls_ = self_signed();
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
    while (true) {
      const int client = ::accept(listener_.number(), nullptr, nullptr);
      if (client < 0 && errno != EINTR && errno != ECONNABORTED) return;
      if (client >= 0) serve(Descriptor{client});
    }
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

std::string HttpServer::certificate() const {
  const Stream text{BIO_new(BIO_s_mem()), BIO_free_all};
  PEM_write_bio_X509(text.get(), SSL_CTX_get0_certificate(tls_.get()));
  char* bytes = nullptr;
  const long size = BIO_get_mem_data(text.get(), &bytes);
  return {bytes, static_cast<std::size_t>(size)};
}

void HttpServer::serve(const Descriptor& client) {
  // A client that says nothing must not keep the others waiting.
  pollfd first_bytes{.fd = client.number(), .events = POLLIN, .revents = 0};
  if (::poll(&first_bytes, 1, k_most_silent_ms) == 0) return;
  BIO* plain = BIO_new_socket(client.number(), BIO_NOCLOSE);
  const Stream stream{tls_ ? BIO_push(BIO_new_ssl(tls_.get(), 0), plain) : plain, BIO_free_all};
  std::string bytes;
  const auto receive = [&] {
    std::array<char, 4096> block{};
    const int count = BIO_read(stream.get(), block.data(), block.size());
    if (count > 0) bytes.append(block.data(), static_cast<std::size_t>(count));
    return count > 0;
  };
  while (bytes.find("\r\n\r\n") == std::string::npos) {
    if (!receive()) return;
  }
  const std::size_t head_size = bytes.find("\r\n\r\n") + 4;
  const std::size_t body_size =
      bytes.starts_with("POST") ? std::stoul(bytes.substr(bytes.find("Content-Length: ") + 16)) : 0;
  while (bytes.size() < head_size + body_size) {
    if (!receive()) return;
  }
  std::unique_lock lock{mutex_};
  const std::string reply = requests_.size() < replies_.size() ? replies_[requests_.size()] : "200 OK";
  requests_.push_back({bytes.substr(0, head_size), bytes.substr(head_size), std::chrono::steady_clock::now()});
  lock.unlock();
  if (reply == "stall") receive();
  if (reply == "stall" || reply == "drop") return;
  std::this_thread::sleep_for(pause_.load());
  const std::size_t gap = std::min(reply.find("\n\n"), reply.size());
  const std::string body = replace_all(trim(reply.substr(gap)), "{url}", url());
  const std::string response = "HTTP/1.1 " + reply.substr(0, gap) +
                               "\r\nContent-Length: " + std::to_string(body.size()) + "\r\nConnection: close\r\n\r\n" +
                               body;
  BIO_write(stream.get(), response.data(), static_cast<int>(response.size()));
}

}  // namespace tidemark
