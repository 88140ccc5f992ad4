#include "app/mark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/location.hpp"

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
  return is_url(location) && contains(location, "?") ? "URL" : without_secrets(location);
}

}  // namespace

MarkResult mark_points(const MarkOptions& options, Timestamp now) {
  const Context context{options.where, now};
  const HistoryQuery query{.metrics = parse_metrics(options.metrics), .tags = context.tags, .exact = options.exact};
  std::optional<TimeRange> at = context.time(options.at, "--at");
  if (at && context.every) at->from = context.zone.period_start(at->from, *context.every);
  const auto store = open_store(context.repository, Access::read);
  Transaction transaction{*store, Access::write};
  Ledger ledger{*store};
  std::vector<Marked> marks =
      options.mark ? set_marks(ledger, *options.mark, query, at) : clear_marks(ledger, query, at.value_or(TimeRange{}));
  if (marks.empty())
    throw Error{
        {context.repository}, options.mark ? "no points match" : "no marks match", what_there_is(*store, query)};
  transaction.commit();
  return {std::move(marks), context.zone};
}

std::string command_line(const MarkOptions& options) {
  // A member that is added must be named here, or this no longer compiles.
  const auto& [mark, where, metrics, exact, at] = options;
  const auto& [repository, suite, timezone, tags] = where;
  std::string line = "tidemark mark " + (mark ? mark_name(*mark) : "clear");
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) line += fmt::format(" {} {}", flag, shell_word(value));
  };
  add("--suite", suite);
  add("--repo", shown_repository(repository));
  add("--timezone", timezone);
  for (const std::string& metric : metrics) add("--metric", metric);
  for (const auto& [key, value] : tags) add("--tag", fmt::format("{}={}", key, value));
  if (exact) line += " --exact";
  add("--at", at);
  return line;
}

}  // namespace tidemark
