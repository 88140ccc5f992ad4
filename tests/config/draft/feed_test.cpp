// `init` on data that comes night by night.

#include <algorithm>

#include "base/date_pattern.hpp"
#include "config/suite/dated_paths.hpp"
#include "support/deliveries.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

TEST_CASE("init on a folder writes the date, the period and the key, and rehearses", "[draft]") {
  const Sandbox sandbox;
  for (int night = 0; night < 12; ++night) {
    Delivery delivery = shops_of(night);
    if (night == 10) delivery.rows[2][3] += "0";
    deliver(night, delivery);
  }
  const Ran drafted = must({"init", "feed", "-o", "s.yaml"});
  for (const char* line : {"source: feed/{date}.csv\n", "every: 1d\n", "key: [shop]"})
    CHECK_SAYS(drafted.json["suite"].text(), line);
  CHECK(drafted.json["nights"] == 12);
  CHECK(drafted.json["red_nights"] == 1);
  must({"backfill", "s.yaml"});
  CHECK(verify_night(12, shops_of(12)).each("checks", "status") == "pass");
}

TEST_CASE("init learns the days of one table apart, and takes no row id for a snapshot's key", "[draft]") {
  const Sandbox sandbox;
  Delivery all{orders_of(0).header};
  for (int night = 0; night < 9; ++night) std::ranges::copy(orders_of(night).rows, std::back_inserter(all.rows));
  write("orders.csv", all.csv());
  const Ran drafted = must({"init", "orders.csv", "--time-column", "placed"});
  for (const char* line : {"time_column: placed\n", "watch: true\n", "primary_key(id)"})
    CHECK_SAYS(drafted.json["suite"].text(), line);
  CHECK(drafted.json["nights"] == 9);
  CHECK(drafted.json["red_nights"] == 0);
}

TEST_CASE("dates are found in paths as people write them", "[draft]") {
  const auto [one, other, pattern] = GENERATE(table<std::string, std::string, std::string>({
      {"a/o-2026-03-09.csv", "a/o-2026-03-10.csv", "a/o-{date}.csv"},
      {"v2_20260309.csv", "v2_20260310.csv", "v2_{date:%Y%m%d}.csv"},
      {"2026/03/09/o.csv", "2026/04/10/o.csv", "{date:%Y/%m/%d}/*.csv"},
      {"part-1.csv", "part-2.csv", "none"},
  }));
  CHECK(dated_pattern({one, other}, Zone{}).value_or("none") == pattern);
}

TEST_CASE("the date that was put into a path is read back from it", "[draft]") {
  check_property([] {
    const std::string pattern = any::one_of({"", "a1/", "x-"}) +
                                any::one_of({"{date}", "{date:%Y%m%d}", "{date:%d.%m.%Y}", "{date:%Y}/{date:%b-%d}"}) +
                                any::one_of({"", ".csv", "_2.csv.gz"});
    const Timestamp time = day(static_cast<int>(any::integer(-2000, 2000)));
    return date_in(fill_date(pattern, Zone{}, time), pattern, Zone{}) == time;
  });
}

TEST_CASE("init names the weekdays that never have a file", "[draft]") {
  const Sandbox sandbox;
  for (int night = 0; night < 19; ++night) {
    if (night % 7 < 5) deliver(night, shops_of(night));
  }
  CHECK_SAYS(strict_json(must({"init", "feed"}).json["notices"]), "no files for Saturday and Sunday");
}

}  // namespace
}  // namespace tidemark
