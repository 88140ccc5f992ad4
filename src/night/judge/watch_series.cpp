#include "night/judge/watch_series.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "base/call.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

constexpr std::string_view k_hidden_key = "key#";

TextId key_of(const Tags& tags, const Names& key, const DigestKey& digest_key) {
  Names labels;
  for (const std::string& column : key) labels.push_back(tags.at(column));
  const std::string_view first = labels[0];
  TextId id = 0;
  const bool is_hidden = first.starts_with(k_hidden_key) &&
                         std::from_chars(first.begin() + k_hidden_key.size(), first.end(), id, 16).ec == std::errc{};
  return is_hidden ? digest_key.unseal(id) : key_id(labels);
}

std::string column_in(const Call& call) {
  const bool names_column =
      call.arguments.size() == 1 && call.arguments[0].key.empty() && call.arguments[0].value.is_text();
  return names_column && !is_one_of(call.name, {k_key_rows, k_missing_keys}) ? call.arguments[0].value.text() : "";
}

/// Nothing for a series that is about something else.
std::optional<Topic> topic_of(const Series& series, const Suite& suite, const WatchRule& rule) {
  const std::optional<Call> call = parse_call(series.metric);
  if (!call) return std::nullopt;
  Topic topic{.column = lower(column_in(*call))};
  if (is_one_of(call->name, {k_key_rows, k_key_value})) {
    if (rule.key.empty() || !is_segment(series.tags, suite.tags, rule.key)) return std::nullopt;
    topic.key = key_of(series.tags, rule.key, suite.pseudonyms.key());
    return topic;
  }
  if (!call->arguments.empty() && topic.column.empty() && call->name != k_missing_keys) return std::nullopt;
  if (series.tags == suite.tags) return topic;
  if (!is_segment(series.tags, suite.tags, rule.by)) return std::nullopt;
  for (const std::string& column : rule.by) topic.segment[column] = series.tags.at(column);
  return topic;
}

}  // namespace

Metric signal_metric(const std::string& name, const Names& columns) {
  Names arguments;
  for (const std::string& column : columns) arguments.push_back(plain_argument(column));
  return Metric::named(columns.empty() ? name : name + "(" + join(arguments, ", ") + ")");
}

std::string column_of_signal(const std::string& metric) {
  const std::optional<Call> call = parse_call(metric);
  return call ? column_in(*call) : "";
}

bool is_signal_of_columns(const std::string& metric) {
  const std::optional<Call> call = parse_call(metric);
  return call && !call->arguments.empty() && call->name != "watch";
}

Tags hidden_key_tags(const Names& key, TextId id, const DigestKey& digest_key) {
  Tags tags;
  for (const std::string& column : key) tags[column] = fmt::format("{}{:08x}", k_hidden_key, digest_key.seal(id));
  return tags;
}

bool is_hidden_key(std::string_view tag) { return tag.starts_with(k_hidden_key); }

Tags signal_tags(const Suite& suite, const WatchRule& rule, const Signal& signal, bool shows_cells) {
  Tags tags = merged(suite.tags, signal.topic.segment);
  if (!signal.topic.key) return tags;
  if (!shows_cells || signal.key_labels.empty())
    return merged(tags, hidden_key_tags(rule.key, *signal.topic.key, suite.pseudonyms.key()));
  for (std::size_t i = 0; i < rule.key.size(); ++i) tags[rule.key[i]] = signal.key_labels[i];
  return tags;
}

std::vector<Series> watched_series(const Ledger& ledger, const Suite& suite, const WatchRule& rule) {
  std::vector<Series> found = ledger.rows().find_series(nullptr, suite.tags);
  std::erase_if(found, [&](const Series& series) {
    return series.metric.empty() || (series.tags != suite.tags && !is_segment(series.tags, suite.tags, rule.by) &&
                                     !is_segment(series.tags, suite.tags, rule.key));
  });
  return found;
}

std::vector<WatchMark> watch_marks(const Ledger& ledger, const Suite& suite, const Watch& watch) {
  std::vector<WatchMark> marks;
  for (const Series& series : watched_series(ledger, suite, watch.rule)) {
    const bool is_own = series.metric == watch.metric.text() && series.tags == suite.tags;
    for (const Mark& mark : ledger.all<Mark>(series.id)) {
      const std::optional<Topic> topic = is_own ? std::nullopt : topic_of(series, suite, watch.rule);
      // A key or a segment that is gone for good starts a history in which it is not.
      const auto effect = mark.kind == MarkKind::exclude ? WatchMark::Effect::excludes : WatchMark::Effect::restarts;
      if (is_own || topic) marks.push_back({effect, mark.time, topic});
    }
  }
  return marks;
}

}  // namespace tidemark
