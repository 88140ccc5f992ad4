#include <random>

#include <array>
#include "data/engine/engine.hpp"
#include "measure/rows/row_digests.hpp"
#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

std::string counts_in(const Ran& ran) {
  return stored_json(Node::List{ran.json["same"], ran.json["changed"], ran.json["only_left"], ran.json["only_right"]});
}

TEST_CASE("cells are compared by what they mean", "[rows]") {
  const Sandbox sandbox;
  struct Case {
    std::string written;  // In CSV.
    std::string stored;   // In Parquet.
    bool is_same;
  };
  const Case one = GENERATE(values<Case>({
      {"6.0", "6", true},
      {"0.1", "0.1::DOUBLE", true},
      {"0.00001", "1e-5::DOUBLE", true},
      {"19.99", "19.99::FLOAT", true},
      {"1.10", "1.1::DECIMAL(9, 4)", true},
      {"\"1,234.5\"", "1234.5", true},
      {"9007199254740993", "9007199254740992", false},
      {"9007199254740993", "9007199254740992::DOUBLE", false},
      {"0.12345678901234567891", "0.12345678901234567892::DECIMAL(38, 20)", false},
      {"007", "7", false},
      {"", "NULL::INTEGER", true},
      {"", "0", false},
      {"NaN", "'nan'::DOUBLE", true},
      {"TRUE", "1", true},
      {"09.03.2026", "DATE '2026-03-09'", true},
      {"2026-03-09T13:00:00+01:00", "TIMESTAMPTZ '2026-03-09 12:00:00Z'", true},
      {"2026-03-09 12:00:00.000001", "TIMESTAMP '2026-03-09 12:00:00.000002'", false},
      {"a ", "'a'", false},
  }));
  CAPTURE(one.written, one.stored);
  write("a.csv", "id,v\n1," + one.written + "\n");
  Engine{}.run("COPY (SELECT " + one.stored + " AS V, 1 AS id) TO 'b.parquet'");
  CHECK(counts_in(cli({"compare", "a.csv", "b.parquet", "--key", "id"})) == (one.is_same ? "[1,0,0,0]" : "[0,1,0,0]"));
  CHECK(counts_in(cli({"compare", "b.parquet", "a.csv", "--key", "v"})) == (one.is_same ? "[1,0,0,0]" : "[0,0,1,1]"));
}

TEST_CASE("compare counts what was done to a table", "[rows]") {
  const Sandbox sandbox;
  std::mt19937 draw{GENERATE(1U, 2U)};
  std::array<int, 4> counts{};
  std::string left = "id,part,n\n";
  std::string right = "n;part;id\n";
  for (int row = 0; row < 30'000; ++row) {
    const std::size_t fate = draw() % 50 == 0 ? 1 + draw() % 3 : 0;
    const std::string id = std::to_string(row / 2);
    const std::string part = row % 2 == 0 ? "a" : "";
    ++counts.at(fate);
    if (fate != 3) left.append(id).append(",").append(part).append(",5\n");
    if (fate != 2)
      right.append(fate == 0      ? "5.0"
                   : row > 25'000 ? "five"
                                  : "5.5")
          .append(";")
          .append(part)
          .append(";")
          .append(id)
          .append("\n");
  }
  write("a.csv", left + ",,\n");
  write("b.csv", right);
  const Names words{"compare", "a.csv", "b.csv", "--key", "id", "--key", "part"};
  CHECK(counts_in(cli(words)) == stored_json(Node::List(counts.begin(), counts.end())));
  for (const char* late_twin : {"0,a,5\n0,a,5\n", "x,a,5\nx,a,5\n"}) {
    write("a.csv", left + late_twin);
    CHECK_SAYS(cli(words).said, "a.csv: the key id, part is not unique");
  }
}

TEST_CASE("rows that are set aside as the same hide no difference and no repeated key", "[rows]") {
  const Sandbox sandbox;
  std::string rows = "id,a,b\n";
  // Beyond the rows whose keys are looked at ahead.
  for (int id = 0; id < 21'000; ++id) rows += std::to_string(id) + ",x,1\n";
  const auto compare = [&](const std::string& left, const std::string& right, Names words = {"--key", "id"}) {
    write("a.csv", rows + left);
    write("b.csv", rows + right);
    words.insert(words.begin(), {"compare", "a.csv", "b.csv"});
    return cli(words);
  };
  CHECK(counts_in(compare("", "")) == "[21000,0,0,0]");
  CHECK(counts_in(compare("-1,x1,1\n-2,,1\n-3,x,1.0\n", "-1,x,11\n-2,1,\n-3.0,x,1\n")) == "[21001,2,0,0]");
  CHECK_SAYS(compare("", "7,x,1\n").said, "b.csv: the key id is not unique");
  CHECK_SAYS(compare("7.0,x,1\n", "").said, "a.csv: the key id is not unique");
  CHECK_SAYS(compare("7,x,1\n", "7,x,1\n").said, "the key id is not unique");
  CHECK(counts_in(compare("7,x,1\n8,x,1\n", "8,x,1.0\n9,x,1\n9,x,1\n", {})) == "[21001,0,1,2]");
}

TEST_CASE("cells that DuckDB hashes alike differ", "[rows]") {
  const Sandbox sandbox;
  const auto [left, right] = GENERATE(table<std::string, std::string>(
      {{"0::DECIMAL(38, 0)", "-1::DECIMAL(38, 0)"}, {"NULL::BIGINT", "-2930909409056394622"}}));
  Engine engine;
  engine.run("COPY (SELECT 1 AS id, " + left + " AS v) TO 'a.parquet'");
  engine.run("COPY (SELECT 1 AS id, " + right + " AS v) TO 'b.parquet'");
  CHECK(counts_in(cli({"compare", "a.parquet", "b.parquet", "--key", "id"})) == "[0,1,0,0]");
}

TEST_CASE("the rows whose digests find no room are left to be compared", "[rows]") {
  std::mt19937_64 draw{1};
  constexpr std::size_t k_rows = 2000;
  std::array<std::int64_t, k_rows> keys{};
  for (std::int64_t& key : keys) key = static_cast<std::int64_t>(draw());
  const std::array<std::uint64_t, k_rows> digests{};
  RowDigests kept{30'000};
  kept.add_left(keys, digests);
  std::array<bool, k_rows> right{};
  std::array<bool, k_rows> left{};
  kept.add_right(keys, digests, right);
  kept.find_different(keys, left);
  CHECK(left == right);
  CHECK(kept.same() == 640);
  CHECK(std::ranges::count(left, true) == k_rows - 640);
}

TEST_CASE("text that looks like numbers is compared as text", "[rows]") {
  const Sandbox sandbox;
  write("a.csv", "id,v\n1,1.10\n2,x\n3,+4912\n");
  write("b.csv", "id,v\n1,1.1\n2,x\n3,4912\n");
  CHECK(counts_in(cli({"compare", "a.csv", "b.csv", "--key", "id"})) == "[1,2,0,0]");
  CHECK(counts_in(cli({"compare", "a.csv", "b.csv", "--key", "v"})) == "[1,0,2,2]");
}

TEST_CASE("a tolerance forgives numbers, and a missing column is a difference", "[rows]") {
  const Sandbox sandbox;
  write("a.csv", "id,v,note\n1,1.00,secret\n2,200,\n");
  write("b.csv", "id,v\n1,1.01\n2,201\n");
  const auto compare = [](const std::string& tolerance, const std::string& excluded) {
    return cli({"compare", "a.csv", "b.csv", "--key", "id", "--tolerance", tolerance, "--exclude", excluded});
  };
  CHECK(compare("0.01", "note").item("examples")["right"] == "201");
  CHECK(compare("0.01", "note").json["changed"] == 1);
  CHECK(compare("1%", "n*").code == 0);
  CHECK(compare("1%", "other").code == 1);
  CHECK_FALSE(contains(cli({"compare", "a.csv", "b.csv", "--key", "id", "--no-examples"}).said, "201"));
}

TEST_CASE("without a key, whole rows are counted on each side", "[rows]") {
  const Sandbox sandbox;
  write("a.csv", "k,v\nx,1\nx,1\nx,1\ny,\n");
  write("b.csv", "v,k\n,y\n1.0,x\n2,z\n");
  const Ran ran = cli({"compare", "a.csv", "b.csv", "--different-rows", "rows.csv"});
  CHECK(ran.code == 1);
  CHECK(counts_in(ran) == "[2,0,2,1]");
  CHECK(must({"analyze", "rows.csv", "--metric", "size", "--by", "tidemark_difference"}).each("metrics", "value") ==
        "2 1");
}

TEST_CASE("a tolerance holds for the column that it names", "[rows]") {
  const Sandbox sandbox;
  write("a.csv", "id,ref,kg,price\n1,7000000000000000001,5,100\n2,1,5,100\n3,1,5,100\n");
  write("b.csv", "id,ref,kg,price\n1,7000000000000000009,5,100\n2,1,5.4,101\n3,1,5.6,100\n");
  const Ran ran = cli({"compare", "a.csv", "b.csv", "--key", "id", "--tolerance", "price=2%", "--tolerance", "0.5",
                       "--different-rows", "rows.csv"});
  CHECK(counts_in(ran) == "[1,2,0,0]");
  CHECK(read_file("rows.csv", 1) ==
        "id,ref_left,ref_right,kg_left,kg_right,price_left,price_right,tidemark_difference\n"
        "1,7000000000000000001,7000000000000000009,5,5,100,100,changed\n"
        "3,1,1,5,5.6,100,100,changed\n");
}

TEST_CASE("nested values are compared by value, in any format", "[rows]") {
  const Sandbox sandbox;
  write("a.jsonl", R"({"id":1,"u":{"a":1.0,"l":[1,2]}})"
                   "\n"
                   R"({"id":2,"u":{"a":1,"l":[1,2]}})");
  Engine{}.run("COPY (SELECT 1 AS id, {l: [1, 2], a: 1} AS u UNION ALL SELECT 2, {l: [2, 1], a: 1}) TO 'b.parquet'");
  CHECK(counts_in(cli({"compare", "a.jsonl", "b.parquet", "--key", "id"})) == "[1,1,0,0]");
}

TEST_CASE("a database's long numbers keep all their digits", "[rows][database]") {
  const Sandbox sandbox;
  const std::string location = fresh_database(GENERATE(from_range(at_hand({"source.db", "postgres"}))));
  run_sql(location, "CREATE TABLE a (id integer, v numeric)");
  run_sql(location, "CREATE TABLE b (id integer, v numeric)");
  run_sql(location, "INSERT INTO a VALUES (1, 900719925474099301), (2, 0.5)");
  run_sql(location, "INSERT INTO b VALUES (1, 900719925474099302), (2, 0.50)");
  CHECK(counts_in(cli({"compare", location, location, "--left", "table=a", "--right", "table=b", "--key", "id"})) ==
        "[1,1,0,0]");
}

}  // namespace
}  // namespace tidemark
