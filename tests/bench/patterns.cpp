#include <fmt/core.h>

#include "base/files.hpp"
#include "base/json.hpp"
#include "harness.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

// In no order. Each of 10,000 users tries about once in two seconds, and one try in ten fails.
constexpr const char* k_logins = R"(
COPY (SELECT i AS id, TIMESTAMP '2026-03-09' + to_milliseconds(CAST(hash(i, 't') % ({0} // 5) AS BIGINT)) AS time,
             'user' || hash(i, 'u') % 10000 AS user, CASE WHEN hash(hash(i) + 1 :: HUGEINT) % 10 = 0 THEN 'fail' ELSE 'ok' END AS result
      FROM range({0}) AS rows(i)) TO '{1}')";

constexpr const char* k_lag_query = R"(
COPY (SELECT user, first, second, id AS third
      FROM (SELECT *, lag(id, 2) OVER w AS first, lag(id) OVER w AS second, lag(time, 2) OVER w AS start,
                   lag(result, 2) OVER w AS result1, lag(result) OVER w AS result2
            FROM '{}' WINDOW w AS (PARTITION BY user ORDER BY time, id))
      WHERE result = 'fail' AND result1 = 'fail' AND result2 = 'fail' AND time - start < INTERVAL 5 SECOND)
TO 'theirs.json' (ARRAY))";

void require_same_matches() {
  Names ours;
  Names theirs;
  const Node found = parse_json(read_file("ours.json", 1000));
  const Node expected = parse_json(read_file("theirs.json", 1000));
  for (const Node& match : found["matches"].list()) {
    const Node::List& rows = match["steps"]["fail"].list();
    ours.push_back(strict_json(Node::List{rows.at(0)["id"], rows.at(1)["id"], rows.at(2)["id"]}));
  }
  for (const Node& row : expected.list())
    theirs.push_back(strict_json(Node::List{row["first"], row["second"], row["third"]}));
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  if (ours.empty() || ours != theirs) throw Error{{}, "match and the lag() query disagree"};
}

}  // namespace

void bench_patterns() {
  replace_file(
      "login.yaml",
      "{time_column: time, key: user, within: 5s, steps: [{name: fail, where: result = 'fail', times: 3, inner: "
      "consecutive}]}");
  for (const int events : {1'000'000, 10'000'000}) {
    for (const char* file : {"logins.csv", "logins.parquet"}) {
      plain_duckdb(fmt::format(fmt::runtime(k_logins), events, file));
      compare(
          fmt::format("match, {} million events, {} / lag()", events / 1'000'000, file),
          [&] {
            return process({TIDEMARK_PROGRAM, "match", "login.yaml", file, "--report", "json=ours.json"});
          },
          [&] { return plain_duckdb(fmt::format(fmt::runtime(k_lag_query), file)); }, 3);
      require_same_matches();
    }
  }
}

}  // namespace tidemark
