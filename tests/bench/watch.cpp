// The watch on a long table, with a long history, and on a wide table.

#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "harness.hpp"
#include "history/ledger/profiles.hpp"
#include "history/open/open_store.hpp"

namespace tidemark {
namespace {

Cost tidemark(Names words) {
  words.insert(words.begin(), TIDEMARK_PROGRAM);
  return process(words);
}

std::string orders_sql(const std::string& folder, int rows) {
  return replace_all(read_file(folder + "/orders.sql", 1), "$ROWS", std::to_string(rows));
}

void bench_long_table(const std::string& folder) {
  for (const std::string file : {"orders.csv", "orders.parquet"}) {
    replace_file("long.yaml", "source: " + file + "\nchecks: [{watch: true}]\n");
    // An earlier night, whose rules the long one is held to.
    plain_duckdb(fmt::format("{} COPY orders TO '{}'", orders_sql(folder, 9'900'000), file));
    tidemark({"verify", "long.yaml"});
    plain_duckdb(fmt::format("{} COPY orders TO '{}'", orders_sql(folder, 10'000'000), file));
    compare(
        "watch, 10 million rows, " + file + " / SUMMARIZE",
        [] {
          return tidemark({"verify", "long.yaml", "--dry-run"});
        },
        [&] { return plain_duckdb("SUMMARIZE FROM '" + file + "'"); }, 3);
    std::filesystem::remove(file);
    std::filesystem::remove("tidemark.db");
  }
}

void print_profile_size(const std::string& repository, int columns) {
  const auto store = open_store(Address{repository}, Access::read);
  const Transaction reading{*store, Access::read};
  std::size_t bytes = 0;
  std::size_t nights = 0;
  for (const Series& series : store->find_series(nullptr, {})) {
    for (const Record& record : store->records(series.id, k_profile_kind, {}, {}, k_all)) {
      bytes += record.body.size();
      ++nights;
    }
  }
  fmt::print("a profile takes {} bytes for each column and night\n",
             bytes / std::max<std::size_t>(nights, 1) / static_cast<std::size_t>(columns));
}

/// Three orders side by side are 30 columns. Returns the last night.
Timestamp write_nights(const std::string& folder, int nights) {
  std::string sql = orders_sql(folder, 30'000) + "CREATE TABLE three AS FROM orders;";
  std::filesystem::create_directory("year");
  const Zone utc;
  Timestamp time = from_millis(1.7e12);
  for (int night = 0; night < nights; ++night, time += k_day) {
    sql += fmt::format(
        "COPY (FROM three a, three b, three c WHERE a.id < 10000 AND b.id = 10000 + (a.id + {0}) % 10000 AND "
        "c.id = b.id + 10000) TO 'year/{1}.csv';",
        night, utc.format(time, "%Y-%m-%d"));
  }
  plain_duckdb(sql);
  replace_file("year.yaml", "source: year/{date}.csv\nevery: 1d\nchecks: [{watch: true}]\n");
  return time - k_day;
}

void bench_long_history(const std::string& folder) {
  const Timestamp last = write_nights(folder, 366);
  fmt::print("backfill of 366 nights takes {:.0f} s\n",
             tidemark({"backfill", "year.yaml", "--repo", "year.db"}).seconds);
  print_profile_size("year.db", 30);
  const auto night_with = [&](const char* repository) {
    return [=] { return tidemark({"verify", "year.yaml", "--at", iso_time(last), "--repo", repository}); };
  };
  compare("watch, 10,000 rows of 30 columns, a year stored / nothing", night_with("year.db"), night_with("new.db"), 11);
}

void bench_wide_table() {
  for (const int columns : {250, 1000}) {
    Names cells;
    for (int i = 0; i < columns; ++i)
      cells.push_back(fmt::format("{}(hash(n, {}) % 5000) AS c{}", i % 2 == 0 ? "'w' || " : "", i, i));
    plain_duckdb(
        fmt::format("COPY (SELECT {} FROM range(1000) AS numbers(n)) TO '{}.csv'", join(cells, ", "), columns));
  }
  const auto init = [](const std::string& name) {
    return [=] { return tidemark({"init", name + ".csv", "-o", name + ".yaml", "--force"}); };
  };
  const auto verify = [](const std::string& name) {
    return [=] { return tidemark({"verify", name + ".yaml", "--dry-run"}); };
  };
  compare("init, 1,000 rows of 1,000 / of 250 columns", init("1000"), init("250"), 3);
  compare("watch, likewise", verify("1000"), verify("250"), 3);
  const auto profile = [](const std::string& name) { return [=] { return tidemark({"profile", name + ".csv"}); }; };
  compare("profile, likewise", profile("1000"), profile("250"), 3);
}

}  // namespace

void bench_backfill(const std::string& folder) {
  const Timestamp last = write_nights(folder, 61);
  const std::string tonight = "year/" + Zone{}.format(last, "%Y-%m-%d") + ".csv";
  std::filesystem::rename(tonight, "tonight.csv");
  const Work backfill = [] {
    std::filesystem::remove("year.db");
    return tidemark({"backfill", "year.yaml", "--repo", "year.db"});
  };
  compare(
      "backfill, 60 nights of 10,000 rows of 30 columns / SUMMARIZE", backfill,
      [] { return plain_duckdb("SUMMARIZE FROM 'year/*.csv'"); }, 3);
  std::filesystem::rename("tonight.csv", tonight);
  compare(
      "the next night / SUMMARIZE",
      [&] {
        return tidemark({"verify", "year.yaml", "--at", iso_time(last), "--repo", "year.db"});
      },
      [&] { return plain_duckdb("SUMMARIZE FROM '" + tonight + "'"); }, 21);
}

void bench_watch(const std::string& folder) {
  bench_long_table(folder);
  bench_long_history(folder);
  bench_wide_table();
}

}  // namespace tidemark
