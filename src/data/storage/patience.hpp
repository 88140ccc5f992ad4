#pragma once

#include <functional>

#include "data/storage/http.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

constexpr int k_usual_attempts = 5;
constexpr std::chrono::seconds k_longest_silence{30};
constexpr std::size_t k_most_error_bytes = 1 << 20;

/// Makes attempts, each after twice the pause of the last, for as long as another might end otherwise: after a
/// connection that failed or was cut, and a server that was busy or at fault.
[[nodiscard]] HttpReply with_patience(int attempts, const std::function<HttpReply()>& attempt);

/// For a reply that broke off, or was not the one hoped for. `certificates` is the variable that names further ones.
[[nodiscard]] Error failed_exchange(const HttpReply& reply, const std::string& name, const std::string& certificates);

}  // namespace tidemark
