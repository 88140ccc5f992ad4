// What is learnt from the cells that pass in a scan.
#include <fmt/core.h>

#include <map>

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
