// Storing and judging series.

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/yaml.hpp"
#include "harness.hpp"
#include "logic/rule/window.hpp"
#include "logic/strategy/registry.hpp"
#include "logic/strategy/robust.hpp"
#include "tidemark/repository.hpp"

namespace tidemark {
namespace {

/// Verifies a fresh copy of a repository of so many series, as a whole process.
Work verifying(int series, std::size_t points, Millis step, const std::string& suite) {
  const std::string stored = fmt::format("{}x{}.db", series, points);
  if (!file_exists(stored)) {
    std::vector<Repository::Sample> samples;
    for (int i = 0; i < series; ++i) {
      for (const Point& point : noisy_week(points, step, static_cast<unsigned>(i)))
        samples.push_back({{"m", {{"entity", std::to_string(i)}}}, point});
      if (i % 100 == 99) Repository::open_or_create(stored).save(std::exchange(samples, {}));
    }
  }
  return [=] {
    replace_file("suite.yaml", suite);
    std::filesystem::copy_file(stored, "tidemark.db", std::filesystem::copy_options::overwrite_existing);
    ::sync();
    return process({TIDEMARK_PROGRAM, "verify", "suite.yaml", "--repo", "tidemark.db", "--at",
                    iso_time(noisy_week(points, step, 0).back().time)});
  };
}

}  // namespace

void bench_rules() {
  const std::vector<Point> series = noisy_week(1'000'000, std::chrono::minutes{1}, 1);
  for (const std::string rule :
       {"max(#N) > 1150", "min(#N) < 340", "sum(#N) > 2900", "avg(#N) > 830", "all(#N) > 350", "lookup(#2,N) > 1150",
        "diff(#N) > 800", "{op: '>', threshold: 1150, count: 2, period: N}"}) {
    const auto with_length = [&](const char* length) -> Work {
      return [&series, text = replace_all(rule, "N", length)] {
        return timed([&] {
          (void)(text[0] == '{' ? window_events(text, series, series.back().time) : judge_events(text, series));
        });
      };
    };
    compare((rule[0] == '{' ? "window" : rule.substr(0, rule.find('('))) + " on 1 million points, length 1,000 / 3",
            with_length("1000"), with_length("3"), 9);
  }
  const std::string suite =
      "span: 1h\nchecks: [{metric: m, judge: 'avg(#10) > 950'}, {metric: m, window: {op: '>', threshold: 1150, period: "
      "10, count: 3}}]";
  const Millis minute = std::chrono::minutes{1};
  compare("verify with rules, 10,000 / 1,000 series of 60 points", verifying(10'000, 60, minute, suite),
          verifying(1000, 60, minute, suite), 3);
}

void bench_auto() {
  compare("verify, 10,000 series of 365 points, auto / batch_normal",
          verifying(10'000, 365, k_day, "checks: [{metric: m, anomaly: auto}]"),
          verifying(10'000, 365, k_day, "checks: [{metric: m, anomaly: batch_normal}]"));
  const Strategy strategy{"auto"};
  const auto replaying = [&](std::size_t count, Millis step) {
    return [&strategy, series = noisy_week(count, step, 1)] {
      return timed([&] { (void)strategy.detect(series, 0, series.size()); });
    };
  };
  const Millis minute = std::chrono::minutes{1};
  compare("auto's replay of 400,000 minutes / 40,000", replaying(400'000, minute), replaying(40'000, minute));
  compare("auto's replay of 10,000 days / 1,000", replaying(10'000, k_day), replaying(1000, k_day));
}

void bench_strategies() {
  const std::vector<Point> series = noisy_week(1'000'000, std::chrono::minutes{1}, 1);
  std::vector<double> values(series.size());
  std::ranges::transform(series, values.begin(), &Point::value);
  replace_file("values", {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
  // The same parameters as in strategies.py.
  for (const std::string spec :
       {"simple_threshold(lower_bound=330, upper_bound=1170)",
        "batch_normal(lower_deviation_factor=1.8, upper_deviation_factor=1.2, include_interval=true)",
        "online_normal(lower_deviation_factor=1.8, upper_deviation_factor=1.2, ignore_anomalies=false)",
        "absolute_change(max_rate_decrease=-780, max_rate_increase=780)",
        "relative_rate_of_change(max_rate_decrease=0.32, max_rate_increase=3.1)"}) {
    const Node text{spec};
    const NamedStrategy strategy = parse_strategy({text, "", "strategy"}, {});
    std::size_t found = 0;
    std::size_t expected = 0;
    const auto ours = [&] {
      std::vector<double> seconds(31);
      for (double& one : seconds)
        one = timed([&] {
                found = strategy.detector->find(series, 0, series.size(), SeriesKind::gauge).found.size();
              }).seconds;
      return Cost{median(seconds)};
    };
    const auto numpy = [&] {
      process({"/usr/bin/python3", TIDEMARK_BENCH "/strategies.py", strategy.type});
      const Names result = split(read_file("result", 1), ' ');
      expected = std::stoul(result.at(1));
      return Cost{std::stod(result[0])};
    };
    compare(strategy.type + " on 1 million points / NumPy", ours, numpy, 9);
    if (found == 0 || found != expected)
      throw Error{{}, fmt::format("it found {} anomalies, and NumPy {}", found, expected)};
  }
}

void bench_record() {
  // As exports come: in the order of time, with a row for each series.
  for (const int count : {1, 1000}) {
    plain_duckdb(
        fmt::format("COPY (SELECT 'm' || i % {0} AS metric, TIMESTAMP '2024-01-01' + to_minutes(i // {0}) AS time, "
                    "hash(i) % 100000 / 100 AS value FROM range(1000000) AS rows(i)) TO 'points.csv'",
                    count));
    const auto anew = [](const Names& words) {
      std::filesystem::remove("new.db");
      return process(words);
    };
    compare(
        fmt::format("record, 1 million points of {} series / .import", count),
        [&] {
          return anew({TIDEMARK_PROGRAM, "record", "points.csv", "--repo", "new.db"});
        },
        [&] {
          return anew(
              {"sqlite3", "new.db",
               "CREATE TABLE points (metric TEXT, time TEXT, value REAL, PRIMARY KEY (metric, time)) WITHOUT ROWID",
               ".import --csv --skip 1 points.csv points"});
        });
  }
}

}  // namespace tidemark
