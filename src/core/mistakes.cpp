#include "core/mistakes.hpp"
#include "core/location.hpp"
#include "core/secrets.hpp"

#include <algorithm>
#include <tuple>

namespace tidemark {

std::string placed_message(const Error& error) {
  if (error.where.file.empty()) return redacted(error.what());
  const std::string line = error.where.line > 0 ? ":" + std::to_string(error.where.line) : "";
  return without_secrets(error.where.file) + line + ": " + redacted(error.what());
}

std::string full_message(const Error& error) {
  return placed_message(error) + (error.hint.empty() ? "" : "; " + error.hint);
}

void Mistakes::raise() {
  if (found_.empty()) return;
  std::ranges::stable_sort(found_, {}, [](const Error& error) { return std::tie(error.where.file, error.where.line); });
  throw ManyMistakes{found_};
}

}  // namespace tidemark
