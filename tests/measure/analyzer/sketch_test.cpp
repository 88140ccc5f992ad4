#include <fmt/core.h>

#include <array>
#include <cmath>
#include "data/engine/engine.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

TEST_CASE("merged sketches stay within their stated error", "[analyzer]") {
  const Sandbox sandbox;
  const int distinct = GENERATE(1, 1000, 1500, 40'000, 300'000);
  CAPTURE(distinct);
  for (int file = 0; file < 3; ++file)  // They overlap.
    Engine{}.run(
        fmt::format("COPY (SELECT 'k' || (i * 7919) % {0} AS k, sinh((i % {0} - {0} / 3) / {0} * 20) AS x FROM "
                    "range({1}, {2}) AS rows(i)) TO 'p{3}.parquet'",
                    distinct, file * distinct / 3, (file + 2) * distinct / 3 + 1, file));
  write("s.yaml", R"x(source: "p*.parquet"
incremental: ${KEEP}
checks:
  - {metric: approx_count_distinct(k)}
  - {metric: "approx_quantile(x, quantile=0.1)"}
  - {metric: "approx_quantile(x, quantile=0.9, relative_error=0.002)"}
  - {metric: "approx_quantile(x, quantile=1)"}
)x");
  const auto values = [](const char* keep) {
    write("t.yaml", replace_all(read_file("s.yaml", 1), "${KEEP}", keep));
    return must({"verify", "t.yaml"});
  };
  const Ran exact = values("false");
  (void)values("true");
  const Ran merged = values("true");
  CHECK_SAYS(merged.said, "read 0 of 3 files");
  CHECK_FALSE(contains(merged.said, "everything"));
  const std::array errors{distinct <= 1024 ? 0 : 3 * 0.008, 0.01, 0.002, 0.0};
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const double truth = exact.item("checks", i)["value"].number();
    CHECK(std::abs(merged.item("checks", i)["value"].number() - truth) <= errors.at(i) * std::abs(truth));
  }
}

}  // namespace
}  // namespace tidemark
