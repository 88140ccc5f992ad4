#include "front/app/context.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <optional>
#include <set>

#include "base/written_time.hpp"
#include "base/yaml.hpp"
#include "config/suite/suite.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

std::vector<Metric> parse_each(const Names& texts, Metric (*parse)(const Setting&)) {
  std::vector<Metric> metrics;
  for (const std::string& text : texts) {
    const Node node = parse_flag_value(text, "--metric");
    metrics.push_back(parse({node, "--metric", "the metric"}));
  }
  return metrics;
}

}  // namespace

WrittenSource DataOptions::written_source(const std::string& path) const {
  WrittenSource source;
  source.move_to(path);
  const Node mapping = reading_options_node(reading_options);
  source.apply({mapping, "", "options"});
  return source;
}

Context::Context(const RepositoryOptions& options, Timestamp clock) : now{clock}, tags{redacted(options.tags)} {
  std::optional<Suite> suite;
  if (!options.suite.empty()) {
    suite = load_suite(options.suite, {.notify = Notify::ignored});
    zone = suite->zone;
    tags = merged(suite->tags, tags);
    suite_name = suite->name;
    tables = suite->tables;
    if (suite->source) every = suite->every;
  }
  repository = choose_repository(options.repository, suite ? &*suite : nullptr);
  if (!options.timezone.empty()) zone = parse_zone(options.timezone);
}

std::optional<TimeRange> Context::time(const std::string& text, const std::string& flag) const {
  return text.empty() ? std::nullopt : std::optional{parse_given_time(text, zone, now, {flag})};
}

TimeRange Context::range(const RangeOptions& options) const { return parse_range(options, zone, now); }

std::string author(const std::string& given) {
  if (!given.empty()) return given;
  const passwd* user = ::getpwuid(::getuid());
  return user != nullptr ? user->pw_name : "";
}

Zone parse_zone(const std::string& timezone) { return timezone.empty() ? Zone{} : Zone{timezone, {"--timezone"}}; }

TimeRange parse_range(const RangeOptions& options, const Zone& zone, Timestamp now) {
  TimeRange range;
  if (!options.from.empty()) range.from = parse_given_time(options.from, zone, now, {"--from"}).from;
  if (!options.to.empty()) range.to = parse_given_time(options.to, zone, now, {"--to"}).to;
  if (range.from > range.to) throw UsageError{{"--from"}, "it is after --to", "swap them"};
  return range;
}

std::vector<Metric> parse_metrics(const Names& texts) { return parse_each(texts, Metric::parse); }

std::vector<Metric> parse_analyzers(const Names& texts) { return parse_each(texts, Metric::parse_analyzer); }

std::string what_there_is(StoreReader& store, const HistoryQuery& query) {
  std::set<std::string> metrics;
  for (const Series& series : matching_series(store, {})) metrics.insert(series.metric);
  for (const Metric& metric : query.metrics) {
    if (store.find_series(&metric, {}).empty())
      return fmt::format("there is no metric {}{}{}", excerpt(metric.text()), metrics.empty() ? "" : "; ",
                         suggest(metric.text(), {metrics.begin(), metrics.end()}));
  }
  if (metrics.empty()) return "the repository is empty";
  return matching_series(store, query).empty() ? "no series has the tags " + format_tags(query.tags)
                                               : "there are none in that range of time";
}

}  // namespace tidemark
