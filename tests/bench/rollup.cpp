#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "harness.hpp"

namespace tidemark {
namespace {

// One day of rows from 1,000 hosts.
constexpr const char* k_raw_rows = R"(
CREATE TABLE samples (taken TEXT, host TEXT, cpu REAL, memory INTEGER);
INSERT INTO samples SELECT datetime('2026-03-09', (value * 0.0864) || ' seconds'), 'host' || (value * 7919 % 1000),
                           value * 31 % 1009 / 10.0, value * 17 % 65536 FROM generate_series(0, 999999);
CREATE INDEX by_time ON samples (taken))";

constexpr const char* k_template = R"(<dataset><source><sql>
  SELECT host, cpu, memory FROM samples WHERE taken >= $P{begin_time} AND taken &lt; $P{end_time}</sql></source>
  <param name="dst_table_name">'stats'</param><group>$F{host}</group>
  <field name="host" class="string">source.$F{host}</field><field name="n" class="int">count(*)</field>
  <field name="cpu" class="double">avg(source.$F{cpu})</field><field name="memory" class="long">max(source.$F{memory})</field>
</dataset>)";

constexpr const char* k_same_query = R"(ATTACH 'new.db' AS new;
CREATE TABLE new.stats AS SELECT host, count(*), avg(cpu), max(memory) FROM samples
WHERE taken >= '2026-03-09 00:00:00' AND taken < '2026-03-10 00:00:00' GROUP BY host)";

Cost roll_up(const char* every, const char* to) {
  std::filesystem::remove("new.db");
  return process({TIDEMARK_PROGRAM, "rollup", "t.xml", "--source", "raw.db", "--dest", "new.db", "--every", every,
                  "--from", "2026-03-09", "--to", to});
}

}  // namespace

void bench_rollup() {
  process({"sqlite3", "raw.db", k_raw_rows});
  replace_file("t.xml", k_template);
  compare(
      "rollup, 1 million rows in one period / sqlite3", [] { return roll_up("1d", "2026-03-09"); },
      [] {
        std::filesystem::remove("new.db");
        return process({"sqlite3", "raw.db", k_same_query});
      });
  compare(
      "rollup, 1,440 / 144 periods", [] { return roll_up("1m", "2026-03-09"); },
      [] { return roll_up("1m", "2026-03-09 02:23"); }, 1);
}

}  // namespace tidemark
