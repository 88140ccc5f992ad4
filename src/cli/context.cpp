#include "cli/context.hpp"

#include <fmt/core.h>
#include <set>
#include "core/tags.hpp"
#include "core/written_time.hpp"
#include "core/yaml.hpp"
#include "run/suite_measurer.hpp"

namespace tidemark {

Context::Context(const Arguments& arguments) : tags{parse_tags(arguments.all("--tag"), "--tag")} {
  std::optional<Suite> suite;
  if (arguments.has("--suite")) {
    suite = load_suite(arguments.one("--suite"), {.notify = Notify::ignored});
    zone = suite->zone;
    tags = merged(suite->tags, tags);
    suite_name = suite->name;
    if (suite->source) every = suite->every;
  }
  repository = choose_repository(arguments.one("--repo"), suite ? &*suite : nullptr);
  if (arguments.has("--timezone")) zone = zone_flag(arguments);
}

Zone zone_flag(const Arguments& arguments) {
  return arguments.has("--timezone") ? Zone{arguments.one("--timezone"), {"--timezone"}} : Zone{};
}

VerifyOptions verify_options(const Arguments& arguments) {
  VerifyOptions options{.at = arguments.one("--at"),
                        .repository = arguments.one("--repo"),
                        .source = arguments.one("--source"),
                        .timezone = arguments.one("--timezone"),
                        .tags = parse_tags(arguments.all("--tag"), "--tag"),
                        .labels = parse_tags(arguments.all("--label"), "--label"),
                        .only = arguments.all("--only"),
                        .dry_run = arguments.has("--dry-run"),
                        .examples = !arguments.has("--no-examples"),
                        .memory_limit = arguments.one("--memory-limit"),
                        .threads = count_flag(arguments, "--threads").value_or(0),
                        .progress = arguments.progress};
  const Node timeout{arguments.one("--timeout")};
  if (arguments.has("--timeout")) options.timeout = Setting{timeout, "", "--timeout"}.period().nominal();
  if (options.threads > 1024) throw UsageError{{"--threads"}, "it must be from 1 to 1,024"};
  for (const ReadingOption& option : reading_options())
    options.reading_options[option.key] = arguments.all(option.flag);
  return options;
}

WrittenSource written_source(const std::string& path, const VerifyOptions& options) {
  WrittenSource source{.path = path};
  const Node mapping = reading_options_node(options);
  source.apply({mapping, "", "options"});
  return source;
}

Source source_of(const std::string& path, const VerifyOptions& options) {
  return written_source(path, options).locate({});
}

std::optional<TimeRange> time_flag(const Arguments& arguments, const std::string& flag, const Zone& zone) {
  if (!arguments.has(flag)) return std::nullopt;
  return parse_given_time(arguments.one(flag), zone, clock_now(), {flag});
}

TimeRange range_flags(const Arguments& arguments, const Zone& zone) {
  const TimeRange range{time_flag(arguments, "--from", zone).value_or(TimeRange{}).from,
                        time_flag(arguments, "--to", zone).value_or(TimeRange{}).to};
  if (range.from > range.to) throw UsageError{{"--from"}, "it is after --to", "swap them"};
  return range;
}

std::optional<std::size_t> count_flag(const Arguments& arguments, const std::string& flag) {
  if (!arguments.has(flag)) return std::nullopt;
  const Node text{arguments.one(flag)};
  return Setting{text, "", flag}.count(1);
}

std::string choice_of(const std::string& text, const std::string& name, const Names& words) {
  const Node node{text};
  return Setting{node, "", name}.choice(words);
}

std::vector<Metric> metric_flags(const Arguments& arguments, bool analyzers_only) {
  std::vector<Metric> metrics;
  for (const std::string& text : arguments.all("--metric")) {
    const Node node = parse_flag_value(text, "--metric");
    const Setting setting{node, "--metric", "the metric"};
    metrics.push_back(analyzers_only ? Metric::parse_analyzer(setting) : Metric::parse(setting));
  }
  return metrics;
}

std::string what_there_is(Store& store, const HistoryQuery& query) {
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

Output summary_output(Node document, const std::string& sentence) {
  return {.document = std::move(document), .text = [sentence](bool /*colour*/) { return printable(sentence) + "\n"; }};
}

}  // namespace tidemark
