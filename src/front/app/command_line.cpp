#include "front/app/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/database/url.hpp"

namespace tidemark {
namespace {

std::string shell_word(const std::string& text) {
  const bool plain = !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_word(c) || contains("./:=-+@", {&c, 1});
  });
  if (printable(text) != text) return "$'" + printable(replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'")) + "'";
  return plain ? text : "'" + replace_all(text, "'", "'\\''") + "'";
}

/// Without its parameters, a URL might name another repository.
std::string shown_repository(const std::string& location) {
  const Address address{location};
  return address.is_url() && contains(location, "?") ? "URL" : address.shown();
}

std::string with_value(const char* flag, const std::string& value) {
  return value.empty() ? "" : fmt::format(" {} {}", flag, shell_word(value));
}

// In each structured binding below, a member that is added must be named, or this no longer compiles.

std::string repository_words(const RepositoryOptions& options, const Names& metrics = {}) {
  const auto& [repository, suite, timezone, tags] = options;
  std::string words = with_value("--suite", suite) + with_value("--repo", shown_repository(repository)) +
                      with_value("--timezone", timezone);
  for (const std::string& metric : metrics) words += with_value("--metric", metric);
  for (const auto& [key, value] : tags)
    words += with_value("--tag", fmt::format("{}={}", replace_all(key, "=", "\\="), value));
  return words;
}

}  // namespace

std::string command_line(const MarkOptions& options) {
  const auto& [mark, where, metrics, exact, at, note, by] = options;
  return "tidemark mark " + (mark ? mark_name(*mark) : "clear") + repository_words(where, metrics) +
         (exact ? " --exact" : "") + with_value("--at", at) + with_value("--note", note) + with_value("--by", by);
}

std::string command_line(const AcceptOptions& options) {
  const auto& [ids, where, all, once, note, undo, by] = options;
  return "tidemark accept " + (all ? "--all" : join(ids, " ")) + repository_words(where) + (once ? " --once" : "") +
         with_value("--note", note) + with_value("--by", by) + (undo ? " --undo" : "");
}

std::string command_line(const AckOptions& options) {
  const auto& [id, where, until, note, undo, by] = options;
  return "tidemark ack " + id + repository_words(where) + with_value("--until", until) + with_value("--note", note) +
         with_value("--by", by) + (undo ? " --undo" : "");
}

}  // namespace tidemark
