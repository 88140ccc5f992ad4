#include "night/judge/watch_series.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "base/call.hpp"
#include "history/ledger/incidents.hpp"
#include "history/ledger/marks.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

constexpr std::string_view k_hidden_key = "key#";

/// Nothing for a series that is about something else.
std::optional<Topic> topic_of(const Series& series, const Suite& suite, const WatchRule& rule) {
  const SignalMetric metric = SignalMetric::parse(series.metric);
  Topic topic{.column = lower(metric.column())};
  if (metric.kind && (metric.kind->is("key_rows") || metric.kind->is("key_value"))) {
    if (rule.key.empty() || !is_segment(series.tags, suite.tags, rule.key)) return std::nullopt;
    topic.key = key_of(series.tags, rule.key, suite.pseudonyms.key());
    return topic;
  }
  if (topic.column.empty() && !metric.kind) return std::nullopt;
  if (series.tags == suite.tags) return topic;
  if (!is_segment(series.tags, suite.tags, rule.by)) return std::nullopt;
  for (const std::string& column : rule.by) topic.segment[column] = series.tags.at(column);
  return topic;
}

}  // namespace

Metric signal_metric(SignalKind kind, const Names& columns) {
  const std::string name = kind.name();
  Names arguments;
  for (const std::string& column : columns) arguments.push_back(plain_argument(column));
  return Metric::named(columns.empty() ? name : name + "(" + join(arguments, ", ") + ")");
}

SignalMetric SignalMetric::parse(const std::string& metric) {
  const std::optional<Call> call = parse_call(metric);
  if (!call) return {};
  SignalMetric parsed{SignalKind::named(call->name)};
  for (const Call::Argument& argument : call->arguments) {
    // A metric with a filter or an option is about something narrower.
    if (!argument.key.empty() || !argument.value.is_text()) return {};
    parsed.columns.push_back(argument.value.text());
  }
  return parsed;
}

std::string SignalMetric::column() const {
  if (kind && kind->is_of_first_column() && !columns.empty()) return columns[0];
  return columns.size() == 1 && !(kind && kind->is_of_key_set()) ? columns[0] : "";
}

Tags hidden_key_tags(const Names& key, TextId id, const DigestKey& digest_key) {
  Tags tags;
  for (const std::string& column : key) tags[column] = fmt::format("{}{:08x}", k_hidden_key, digest_key.seal(id));
  return tags;
}

TextId key_of(const Tags& tags, const Names& key, const DigestKey& digest_key) {
  Names labels;
  for (const std::string& column : key) labels.push_back(tags.at(column));
  const std::string_view first = labels[0];
  TextId id = 0;
  const bool is_hidden = first.starts_with(k_hidden_key) &&
                         std::from_chars(first.begin() + k_hidden_key.size(), first.end(), id, 16).ec == std::errc{};
  return is_hidden ? digest_key.unseal(id) : key_id(labels);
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

WatchMarks watch_marks(const Ledger& ledger, const Suite& suite, const Check& check) {
  const WatchRule& rule = check.watch()->rule;
  WatchMarks marks{.of_all = {.excluded = suite.quiet_times()}};
  for (const Timestamp night : rule.accepted) marks.of_all.baselines.push_back({night, night});
  for (const Series& series : watched_series(ledger, suite, rule)) {
    Marks own = marks_on(ledger, series.id);
    // A key or a segment that is gone for good starts a normal in which it is not.
    for (const Mark& mark : ledger.named<Mark>(series.id, mark_name(MarkKind::retire)))
      own.baselines.push_back({mark.time, mark.time});
    if (own.empty()) continue;
    if (series.metric == check.metric().text() && series.tags == suite.tags) {
      marks.of_all.add(own);
    } else if (const std::optional<Topic> topic = topic_of(series, suite, rule)) {
      marks.by_topic[*topic].add(own);
    }
  }
  for (const StoredAcknowledgement& stored : ledger.all<StoredAcknowledgement>(ledger.run_series(suite.tags))) {
    for (const Failure& failure :
         stored.acknowledgement.answer == Answer::known ? stored.acknowledgement.failures : Failures{}) {
      if (failure.id.check == check.id)
        marks.acknowledged.emplace(lower(SignalMetric::parse(failure.id.metric).column()), failure.since);
    }
  }
  return marks;
}

}  // namespace tidemark
