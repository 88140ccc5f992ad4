// Measuring the thirty metrics on generated orders.

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>

#include "base/files.hpp"
#include "base/json.hpp"
#include "harness.hpp"
#include "history/open/open_store.hpp"
#include "history/store/store.hpp"
#include "measure/analyzer/incremental.hpp"

namespace tidemark {
namespace {

struct Orders {
  [[nodiscard]] std::string text(const char* name) const { return read_file(folder + "/" + name, 1); }
  [[nodiscard]] Names metrics() const { return split(trim(text("metrics.txt")), '\n'); }

  void generate(const std::string& file, int rows, const char* key = "id") const {
    plain_duckdb(fmt::format("{} COPY (SELECT * REPLACE ({} AS id) FROM orders) TO '{}'",
                             replace_all(text("orders.sql"), "$ROWS", std::to_string(rows)), key, file));
  }
  [[nodiscard]] Work by_hand(const std::string& file) const {
    return [sql = replace_all(text("baseline.sql"), "$SOURCE", "'" + file + "'")] { return plain_duckdb(sql); };
  }
  Cost analyze(const char* file, Names words = {}) const {
    words.insert(words.begin(), {TIDEMARK_PROGRAM, "analyze", file});
    for (const std::string& metric : metrics()) words.insert(words.end(), {"--metric", metric});
    return process(words);
  }

  std::string folder;
};

/// Each call is the next night, on a repository that has so many runs of 50 metrics, with their verdicts.
Work nightly(const Orders& orders, int runs) {
  const std::string location = fmt::format("{}.db", runs);
  Names metrics = orders.metrics();
  while (metrics.size() < 50) metrics.push_back(fmt::format("other{}", metrics.size()));
  const std::vector<Point> past = noisy_week(static_cast<std::size_t>(runs), std::chrono::hours{1}, 1);
  std::vector<StoredPoint> points;
  points.reserve(past.size());
  for (const Point& point : past) points.push_back({point.time, point.value});
  const auto store = open_store(Address{location}, Access::write);
  for (const std::string& metric : metrics) {
    Transaction writing{*store, Access::write};
    const SeriesId id = store->add_series(Metric::named(metric), {});
    store->put_points(id, points);
    for (const Point& point : past)
      store->put_verdict(id, {.time = point.time,
                              .check = {"night", metric},
                              .check_name = metric,
                              .lower = 0,
                              .upper = 2000,
                              .message = "1,000, expected 0 to 2,000"});
    writing.commit();
  }
  return [location, time = past.back().time]() mutable {
    time += std::chrono::hours{1};
    return process({TIDEMARK_PROGRAM, "verify", "night.yaml", "--repo", location, "--at", iso_time(time)});
  };
}

void require_same_values(const char* one, const char* other) {
  const auto agree = [](const Node& a, const Node& b) {
    return std::abs(a["value"].number() - b["value"].number()) <= 1e-9 * std::abs(a["value"].number());
  };
  if (!std::ranges::equal(parse_json(read_file(one, 1))["checks"].list(),
                          parse_json(read_file(other, 1))["checks"].list(), agree))
    throw Error{{}, "the incremental run and the full one disagree"};
}

}  // namespace

void bench_scans(const std::string& folder) {
  const Orders orders{folder};
  for (const char* key : {"id", "'k' || id"}) {
    for (const char* file : {"orders.csv", "orders.parquet"}) {
      orders.generate(file, 10'000'000, key);
      compare(
          fmt::format("30 metrics, {}, {} key / SQL by hand", file, key[0] == 'i' ? "integer" : "text"),
          [&] { return orders.analyze(file); }, orders.by_hand(file), 3);
    }
  }
}

void bench_polars(const std::string& folder) {
  const Orders orders{folder};
  for (const std::string file : {"orders.csv", "orders.parquet"}) {
    orders.generate(file, 10'000'000);
    const Work polars = [&] {
      Cost cost = process({"python", "-B", folder + "/polars_metrics.py", file, "seconds.txt"});
      cost.seconds = parse_number(read_file("seconds.txt", 1)).value_or(0);
      return cost;
    };
    compare(
        "30 metrics, " + file + " / Polars", [&] { return orders.analyze(file.c_str()); }, polars, 3);
  }
}

void bench_row_files(const std::string& folder) {
  const Orders orders{folder};
  for (const char* source : {"orders.csv", "orders.parquet"}) {
    orders.generate(source, 10'000'000);
    const auto write_suite = [&](const char* file, double share) {
      replace_file(file, fmt::format("source: {0}\nchecks:\n- {{metric: completeness(email), expect: '>= {1}'}}\n"
                                     "- {{metric: compliance(amount >= 0), expect: '>= {1}'}}\n",
                                     source, share));
    };
    write_suite("rows.yaml", 0.9);
    write_suite("red.yaml", 1);
    const auto night = [](const char* suite) {
      return [=] { return process({TIDEMARK_PROGRAM, "verify", suite, "--dry-run"}); };
    };
    compare(fmt::format("a night with two incidents, {} / with none", source), night("red.yaml"), night("rows.yaml"),
            3);
    for (const std::string ending : {".csv", ".parquet"}) {
      const Names words{TIDEMARK_PROGRAM, "verify",           "rows.yaml",      "--dry-run",
                        "--failing-rows", "failing" + ending, "--passing-rows", "passing" + ending};
      compare(
          fmt::format("failing and passing rows, {} to {} / COPY", source, ending), [&] { return process(words); },
          [&] { return plain_duckdb(fmt::format("COPY (FROM '{}') TO 'copy{}'", source, ending)); }, 3);
    }
  }
}

void bench_memory(const std::string& folder) {
  const Orders orders{folder};
  for (const char* file : {"orders.csv", "orders.parquet"}) {
    orders.generate(file, 100'000'000, "'k' || id");
    const Cost cost = orders.analyze(file, {"--memory-limit", "500MB"});
    fmt::print("100 million rows, {}, text key, --memory-limit 500MB: {:.0f} s, {:.0f} MB\n", file, cost.seconds,
               cost.megabytes);
    std::filesystem::remove(file);
  }
}

void bench_compare(const std::string& folder) {
  const Orders orders{folder};
  Names counts{"count(*) FILTER (a.id IS NULL)", "count(*) FILTER (b.id IS NULL)"};
  Names changed;
  for (const char* column :
       {"customer_id", "country", "status", "amount", "quantity", "discount", "email", "note", "created_at"}) {
    changed.push_back(fmt::format("a.{0} IS DISTINCT FROM b.{0}", column));
    counts.push_back(fmt::format("count(*) FILTER (a.id = b.id AND {})", changed.back()));
  }
  counts.push_back("count(*) FILTER (a.id = b.id AND (" + join(changed, " OR ") + "))");
  for (const std::string ending : {".csv", ".parquet"}) {
    orders.generate("a" + ending, 10'000'000);
    plain_duckdb(
        fmt::format("COPY (SELECT * REPLACE (if(id % 1000 = 0, amount + 1, amount) AS amount) FROM 'a{0}' WHERE id % "
                    "9999 > 0) TO 'b{0}'",
                    ending));
    const Names words{TIDEMARK_PROGRAM, "compare", "a" + ending, "b" + ending, "--key", "id"};
    const std::string sql =
        fmt::format("SELECT {0} FROM 'a{1}' AS a FULL JOIN 'b{1}' AS b ON a.id = b.id", join(counts, ", "), ending);
    compare(
        "compare, 10 million rows a side, " + ending + " / a full join by hand", [&] { return process(words); },
        [&] { return plain_duckdb(sql); }, 3);
    Names limited = words;
    limited.insert(limited.end(), {"--memory-limit", "400MB"});
    const Cost cost = process(limited);
    fmt::print("with --memory-limit 400MB: {:.1f} s, {:.0f} MB\n", cost.seconds, cost.megabytes);
  }
}

void bench_night(const std::string& folder) {
  const Orders orders{folder};
  std::string checks = "checks:\n";
  for (const std::string& metric : orders.metrics())
    checks += fmt::format("- {{name: '{0}', metric: '{0}', anomaly: batch_normal, history: {{last: 60}}}}\n", metric);
  const Work usual = nightly(orders, 10'000);
  const Work young = nightly(orders, 1000);
  const Work old = nightly(orders, 100'000);
  ::sync();
  for (const std::string file : {"orders.parquet", "orders.csv"}) {
    orders.generate(file, 10'000);
    replace_file("night.yaml", fmt::format("source: {}\n{}", file, checks));
    compare("verify, " + file + ", 10,000 runs stored / SQL by hand", usual, orders.by_hand(file), 31);
  }
  compare("verify, 100,000 / 1,000 runs stored", old, young, 31);
}

void bench_incremental(const std::string& folder) {
  const Orders orders{folder};
  std::string checks = "checks:\n";
  for (const std::string& metric : orders.metrics())
    checks += is_mergeable(Metric::named(metric)) ? "- metric: '" + metric + "'\n" : "";
  for (const std::string ending : {".csv", ".parquet"}) {
    for (int i = 0; i < 100; ++i) orders.generate(fmt::format("part{}{}", i, ending), 200'000 + i);
    replace_file("full.yaml", fmt::format("source: part*{}\n{}", ending, checks));
    replace_file("kept.yaml", fmt::format("source: part*{}\nincremental: true\n{}", ending, checks));
    const auto verify = [](const std::string& name) {
      return process(
          {TIDEMARK_PROGRAM, "verify", name + ".yaml", "--repo", name + ".db", "--report", "json=" + name + ".json"});
    };
    fmt::print("the first incremental run takes {:.1f} s\n", verify("kept").seconds);
    compare(
        "verify, 100 " + ending + " files, one of them new / all of them",
        [&] {
          std::filesystem::last_write_time("part99" + ending, std::filesystem::file_time_type::clock::now());
          return verify("kept");
        },
        [&] { return verify("full"); }, 3);
    require_same_values("kept.json", "full.json");
  }
}

}  // namespace tidemark
