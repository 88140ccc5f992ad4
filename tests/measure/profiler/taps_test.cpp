// What is learnt from the cells that pass in a scan.
#include <fmt/core.h>

#include <map>

#include "logic/watch/summary.hpp"
#include "measure/analyzer/tallies.hpp"
#include "measure/profiler/profiler.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

TEST_CASE("a dependency is proved just where each key has one value", "[watch][rules][property]") {
  check_property(
      [] {
        DependencyProof proof;
        std::map<std::int64_t, std::int64_t> first_values;
        bool holds = true;
        for (std::size_t batches = any::size(0, 300); batches > 0; --batches) {
          const std::int64_t key = any::integer(0, 200) * 64;
          const std::int64_t value = any::integer(0, 200) == 7 ? 9 : key % 5;
          holds = holds && first_values.try_emplace(key, value).first->second == value;
          proof.add(std::array{key << DependencyProof::k_value_bits | value});
        }
        return proof.holds() == holds;
      },
      60);
}

TEST_CASE("a small file has the same profile from memory as from a scan", "[watch]") {
  const Sandbox sandbox;
  std::string rows = "id,placed,shop,amount\n";
  for (int row = 0; row < 900; ++row)
    rows += fmt::format("{},{} 10:{:02},{},{}\n", row / 2, date(0), row % 60, row % 7 == 0 ? "" : "shop",
                        row % 9 == 0 ? "NA" : "1.50");
  const auto profile_of = [](const std::string& text, bool is_held) {
    write("night.csv", text);
    Engine engine;
    Dataset data{engine, {Files{"night.csv"}}};
    CHECK((data.held_rows() != nullptr) == is_held);
    return take_profiles(data, {}, {.rules = [] { return RuleBook{}; }}).at({}).table;
  };
  const TableProfile held = profile_of(rows, true);
  for (const char* filler : {",,,\n", "id,placed,shop,amount\n"}) {
    const TableProfile scanned = profile_of(rows + filler, false);
    CHECK(held.rows == scanned.rows);
    CHECK(held.fingerprint == scanned.fingerprint);
    CHECK(held.row_marks == scanned.row_marks);
    CHECK(held.rules.size() == scanned.rules.size());
    for (std::size_t i = 0; i < 4; ++i) {
      CHECK(held.columns.at(i).filled == scanned.columns.at(i).filled);
      CHECK(held.columns.at(i).content == scanned.columns.at(i).content);
    }
  }
}

TEST_CASE("a number counts as the same value however it is spelt", "[watch][property]") {
  const auto content_of = [](const std::string& text) {
    TextCounts cells;
    cells.add(text);
    const CellReading reading{.number = parse_number};
    ColumnProfile column{"v", Kind::number};
    summarise(cells, read_values(cells, reading, Kind::number), reading, column);
    return column.content;
  };
  check_property(
      [&] {
        std::string text = any::integer(0, 1) == 0 ? "" : "-";
        text += std::to_string(any::integer(0, 3) == 0 ? 0 : any::integer(0, 99'999'999));
        if (any::integer(0, 2) > 0)
          text += "." + std::string(any::size(0, 6), '0') + std::to_string(any::integer(0, 9999));
        return content_of(text) == text_id(exact_number(parse_number(text).value()));
      },
      2000);
}

TEST_CASE("a night has the same sample whether it is read alone or with others", "[watch]") {
  const Sandbox sandbox;
  std::string rows = "placed,shop,amount\n";
  for (int row = 0; row < 100'000; ++row)
    rows += fmt::format("{},{},{}\n", row % 50 == 0 ? "" : date(row % 10 == 1 ? 1 : 0),
                        row % 7 == 0 ? "" : fmt::format("shop {}", row % 31), row % 4001);
  write("all.csv", rows);
  const auto profile_in = [](TimeRange range) {
    Engine engine;
    Dataset data{engine, {Files{"all.csv"}}};
    return take_profiles(data, {},
                         {.slicing = Slicing{"placed", {.days = 1}, range}, .rules = [] { return RuleBook{}; }})
        .at(day(0))
        .table;
  };
  const TableProfile alone = profile_in({day(0), day(1) - k_instant});
  const TableProfile with_others = profile_in({day(0), day(2) - k_instant});
  CHECK(alone.rows == 88'000);
  CHECK(alone.sampled < 20'000);
  CHECK(alone.sampled == with_others.sampled);
  CHECK(alone.row_marks == with_others.row_marks);
  for (std::size_t i = 0; i < 3; ++i) CHECK(alone.columns.at(i).content == with_others.columns.at(i).content);
}

}  // namespace
}  // namespace tidemark
