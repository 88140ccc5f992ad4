// Each benchmark runs beside its baseline, in turns, and reports the median ratio. docs/benchmarks.md has the results.

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <random>
#include <utility>

#include "core/files.hpp"
#include "harness.hpp"
#include "rule/window.hpp"
#include "tidemark/repository.hpp"

namespace tidemark {
namespace {

class Scans {
 public:
  explicit Scans(std::string folder) : folder_{std::move(folder)} {}

  void speed() const {
    for (const char* key : {"id", "'k' || id"}) {
      for (const char* file : {"orders.csv", "orders.parquet"}) {
        generate(file, key, 10'000'000);
        const std::string baseline = replace_all(text("baseline.sql"), "$SOURCE", fmt::format("'{}'", file));
        compare(
            fmt::format("30 metrics, {}, {} key / SQL by hand", file, key[0] == 'i' ? "integer" : "text"),
            [&] { return analyze(file); }, [&] { return plain_duckdb(baseline); }, 3);
      }
    }
  }

  void memory() const {
    for (const char* file : {"orders.csv", "orders.parquet"}) {
      generate(file, "'k' || id", 100'000'000);
      const Cost cost = analyze(file, {"--memory-limit", "500MB"});
      fmt::print("100 million rows, {}, text key, --memory-limit 500MB: {:.0f} s, {:.0f} MB\n", file, cost.seconds,
                 cost.megabytes);
      std::filesystem::remove(file);
    }
  }

 private:
  [[nodiscard]] std::string text(const char* name) const { return read_file(folder_ + "/" + name, 1); }

  void generate(const char* file, const char* key, int rows) const {
    const std::string table = replace_all(text("orders.sql"), "$ROWS", std::to_string(rows));
    plain_duckdb(fmt::format("{} COPY (SELECT * REPLACE ({} AS id) FROM orders) TO '{}'", table, key, file));
  }

  Cost analyze(const char* file, Names words = {}) const {
    words.insert(words.begin(), {TIDEMARK_PROGRAM, "analyze", file});
    for (const std::string& metric : split(trim(text("metrics.txt")), '\n'))
      words.insert(words.end(), {"--metric", metric});
    return process(words);
  }

  std::string folder_;
};

std::vector<Point> noisy_week(std::size_t count, Millis step, unsigned seed) {
  std::mt19937 random{seed};
  std::normal_distribution noise{1.0, 0.05};
  std::vector<Point> points(count);
  for (std::size_t i = 0; i < count; ++i)
    points[i] = {from_millis(1.7e12) + step * static_cast<int>(i),
                 std::round((i % 7 < 5 ? 1000 : 400) * noise(random))};
  return points;
}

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

void rules() {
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

void automatic() {
  compare("verify, 10,000 series of 365 points, auto / batch_normal",
          verifying(10'000, 365, k_day, "checks: [{metric: m, anomaly: auto}]"),
          verifying(10'000, 365, k_day, "checks: [{metric: m, anomaly: batch_normal}]"));
}

void run(const Names& words) {
  if (words.size() == 2 && words[0] == "sql") return run_sql(words[1]);
  const Scans scans{words.size() == 2 ? canonical_path(words[1]) : TIDEMARK_BENCH};
  const std::map<std::string, std::function<void()>> benchmarks{{"scan", [&] { scans.speed(); }},
                                                                {"memory", [&] { scans.memory(); }},
                                                                {"rules", rules},
                                                                {"auto", automatic},
                                                                {"patterns", bench_patterns}};
  if (words.empty() || !benchmarks.contains(words[0])) {
    Names names;
    for (const auto& [name, work] : benchmarks) names.push_back(name);
    throw Error{{}, "name one of " + join(names, ", ")};
  }
  ScratchFolder scratch;
  std::filesystem::current_path(scratch.path());
  benchmarks.at(words[0])();
}

}  // namespace
}  // namespace tidemark

int main(int argc, char** argv) {
  try {
    tidemark::run({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::fputs((std::string{failure.what()} + "\n").c_str(), stderr);
    return 1;
  }
}
