#include "data/series/benchmark_results.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "base/written_time.hpp"
#include "logic/model/bounds.hpp"
#include "logic/strategy/robust.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr const char* k_benchmark_tag = "benchmark";

/// A key that the format always has.
const Node& required(const Node& mapping, const char* key) {
  if (mapping[key].is_null()) throw Error{{"", mapping.line()}, std::string{"an entry has no '"} + key + "'"};
  return mapping[key];
}

bool has_entries_with(const Node& list, const char* key) {
  return list.is_list() && !list.list().empty() && !list.list()[0][key].is_null();
}

std::optional<Timestamp> time_of(const Node& written) {
  return written.is_text() ? parse_written_time(written.text(), {}) : std::nullopt;
}

/// The runs of one of Google Benchmark's benchmarks.
struct GoogleRuns {
  using Measures = std::map<std::string, Values>;
  std::string unit;
  Measures repetitions;
  Measures medians;  // As it has computed them itself. They are all there is with --benchmark_report_aggregates_only.
};

/// Any other number is a measure: the two times, and the user's own counters.
bool describes_the_run(const std::string& key) {
  return is_one_of(
      key, {"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations"});
}

const std::string& google_name(const Node& run) {
  return (run["run_name"].is_text() ? run["run_name"] : required(run, "name")).text();
}

void add_google_run(const Node& run, std::map<std::string, GoogleRuns>& benchmarks) {
  const bool is_aggregate = run["run_type"] == "aggregate";
  if (is_aggregate && run["aggregate_name"] != "median") return;
  GoogleRuns& runs = benchmarks[google_name(run)];
  runs.unit = run["time_unit"].is_text() ? run["time_unit"].text() : "ns";
  for (const auto& [key, value] : run.map()) {
    if (value.is_number() && !describes_the_run(key) && std::isfinite(value.number()))
      (is_aggregate ? runs.medians : runs.repetitions)[key].push_back(value.number());
  }
}

/// JMH writes what is not finite as text.
SeriesSample jmh_sample(const std::string& name, const Node& result, Tags tags) {
  if (result["scoreUnit"].is_text()) tags["unit"] = result["scoreUnit"].text();
  return {name, std::move(tags), required(result, "score").number_or(k_no_value)};
}

}  // namespace

bool is_google_benchmark(const Node& document) {
  return document["context"].is_map() && document["benchmarks"].is_list();
}

void read_google_benchmark(const Node& document, const ResultSink& sink) {
  std::map<std::string, GoogleRuns> benchmarks;
  std::set<std::string> not_run;
  std::map<std::string, double> errors;
  for (const Node& run : document["benchmarks"].list()) {
    if (run["error_occurred"] == true) errors[google_name(run)] += 1;
    if (run["error_occurred"] != true && run["skipped"] != true) {
      add_google_run(run, benchmarks);
    } else if (const std::string& name = required(run, "name").text(); not_run.insert(name).second) {
      sink.notice("left out " + excerpt(name) + ", which failed or was skipped");
    }
  }
  const std::optional<Timestamp> time = time_of(document["context"]["date"]);
  for (const auto& [name, runs] : benchmarks) errors.try_emplace(name, 0);
  for (const auto& [name, count] : errors)
    sink.take(
        {.name = "errors", .tags = {{k_benchmark_tag, name}}, .value = count, .time = time, .is_time_of_file = true});
  for (const auto& [name, runs] : benchmarks) {
    for (const auto& [measure, values] : runs.repetitions.empty() ? runs.medians : runs.repetitions) {
      Tags tags{{k_benchmark_tag, name}};
      if (measure == "real_time" || measure == "cpu_time") tags["unit"] = runs.unit;
      sink.take({.name = measure, .tags = tags, .value = median(values), .time = time, .is_time_of_file = true});
    }
  }
}

bool is_jmh(const Node& document) { return has_entries_with(document, "primaryMetric"); }

void read_jmh(const Node& document, const ResultSink& sink) {
  for (const Node& run : document.list()) {
    Tags tags{{k_benchmark_tag, required(run, "benchmark").text()}, {"mode", required(run, "mode").text()}};
    if (run["threads"].number_or(1) != 1) tags["threads"] = exact_number(run["threads"].number());
    for (const auto& [name, value] : run["params"].map()) {
      const bool is_ours = is_one_of(name, {k_benchmark_tag, "mode", "threads", "unit"});
      if (!value.text().empty()) tags[is_ours ? "param." + name : name] = value.text();
    }
    sink.take(jmh_sample("score", required(run, "primaryMetric"), tags));
    // Before 1.37 a profiler's results began with a middle dot.
    for (const auto& [name, result] : run["secondaryMetrics"].map())
      sink.take(jmh_sample(replace_all(name, "·", ""), result, tags));
  }
}

bool is_hyperfine(const Node& document) { return has_entries_with(document["results"], "command"); }

void read_hyperfine(const Node& document, const ResultSink& sink) {
  const Node::List& results = document["results"].list();
  std::map<std::string, int> uses;
  for (const Node& result : results) ++uses[required(result, "command").text()];
  for (const Node& result : results) {
    const std::string& command = result["command"].text();
    Tags tags{{k_benchmark_tag, command}};
    // A parameter is usually spelt out in the command, but may be used only in its preparation.
    for (const auto& [name, value] : result["parameters"].map()) {
      if (uses[command] > 1) tags[name == k_benchmark_tag ? "param." + name : name] = value.text();
    }
    const auto errors = std::ranges::count_if(result["exit_codes"].list(), [](const Node& code) { return code != 0; });
    if (errors > 0)
      sink.notice(excerpt(command) + " did not always exit with 0, so its times may be those of a failure");
    if (result["exit_codes"].is_list()) sink.take({"errors", tags, static_cast<double>(errors)});
    (void)required(result, "mean");
    for (const std::string measure : {"mean", "median", "min", "user", "system"}) {
      if (result[measure].is_number()) sink.take({measure + "_seconds", tags, result[measure].number()});
    }
  }
}

bool is_pytest_benchmark(const Node& document) {
  return document["machine_info"].is_map() && document["benchmarks"].is_list();
}

void read_pytest_benchmark(const Node& document, const ResultSink& sink) {
  const std::optional<Timestamp> time = time_of(document["datetime"]);
  for (const Node& run : document["benchmarks"].list()) {
    for (const char* measure : {"mean", "median", "min"}) {
      sink.take({.name = std::string{measure} + "_seconds",
                 .tags = {{k_benchmark_tag, required(run, "fullname").text()}},
                 .value = required(required(run, "stats"), measure).number(),
                 .time = time,
                 .is_time_of_file = true});
    }
  }
}

}  // namespace tidemark
