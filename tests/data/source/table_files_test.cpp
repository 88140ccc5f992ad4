// Files that hold many tables.
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "support/fixtures.hpp"
#include "support/packed_files.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

void write_duckdb_shop(const std::string& path, int orders) {
  write(path, "");
  std::filesystem::remove(path);
  run_sql(path,
          "CREATE TABLE orders AS SELECT range AS id, CAST(range / 4 AS DECIMAL(9, 2)) AS fee, {'city': 'Ulm'} AS home "
          "FROM range(" +
              std::to_string(orders) + ")");
  run_sql(path, R"(CREATE VIEW dear AS FROM "shop"."main"."orders" WHERE fee > 1)");
}

TEST_CASE("a DuckDB file is read with its types and views, and is not changed", "[source]") {
  const Sandbox sandbox;
  write_duckdb_shop("shop.duckdb", 8);
  write_duckdb_shop("dev/shop.duckdb", 10);
  const std::string before = read_file("shop.duckdb", 9);
  CHECK(
      must({"analyze", "shop.duckdb", "--table", "dear", "--metric", "sum(fee)", "--metric", "completeness(home.city)"})
          .each("metrics", "value") == "4.5 1");
  CHECK(
      must({"analyze", "shop.duckdb", "--query", "FROM orders LIMIT 2", "--metric", "size"}).each("metrics", "value") ==
      "2");
  CHECK(cli({"analyze", "shop.duckdb", "--query", "DELETE FROM orders RETURNING *", "--metric", "size"}).code == 3);
  CHECK_SAYS(cli({"analyze", "shop.duckdb", "--metric", "size"}).said, "needs a table");
  CHECK_SAYS(cli({"analyze", "shop.duckdb", "--table", "nope", "--metric", "size"}).said, "nope");
  // Each view means the table of its own file.
  CHECK(cli({"compare", "shop.duckdb", "dev/shop.duckdb", "--table", "dear", "--key", "id"}).code == 1);
  must({"init", "shop.duckdb", "-o", "s.yaml"});
  CHECK(must({"verify", "s.yaml"}).item("checks")["tags"]["dataset"] == "orders");
  CHECK(read_file("shop.duckdb", 9) == before);

  write("cut.duckdb", before.substr(0, 5000));
  CHECK_SAYS(cli({"analyze", "cut.duckdb", "--table", "orders", "--metric", "size"}).said, "damaged");
}

TEST_CASE("a DuckDB file that another process writes to is named as such", "[source]") {
  const Sandbox sandbox;
  write_duckdb_shop("shop.duckdb", 8);
  // A lock of an open file, unlike one of a process, also holds against this process.
  const Descriptor writer{::open("shop.duckdb", O_RDWR | O_CLOEXEC)};
  struct flock lock {};
  lock.l_type = F_WRLCK;
  REQUIRE(::fcntl(writer.number(), F_OFD_SETLK, &lock) == 0);
  const Ran ran = cli({"analyze", "shop.duckdb", "--table", "orders", "--metric", "size"});
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, "open for writing");
}

TEST_CASE("a workbook's sheets are a suite's tables", "[source]") {
  const Sandbox sandbox;
  const auto column = [](const std::string& name, const Names& cells) {
    std::string rows = R"(<row><c t="inlineStr"><is><t>)" + name + "</t></is></c></row>";
    for (const std::string& cell : cells) rows += "<row><c><v>" + cell + "</v></c></row>";
    return rows;
  };
  write("b.xlsx", workbook_bytes({{"Orders", column("shop", {"1", "1", "3"})}, {"Shops", column("id", {"1", "2"})}}));
  write("s.yaml", R"yaml(source: {path: b.xlsx, tables: ["*"]}
checks: [{metric: size}, {metric: "foreign_key(shop, references=Shops, key=id)", tables: [orders]}])yaml");
  CHECK(cli({"verify", "s.yaml"}).each("checks", "status") == "pass fail pass");
  write("b.xlsx", workbook_bytes({{"Shops", column("id", {"1"})}, {"Staff", column("id", {"1"})}}));
  CHECK_SAYS(cli({"verify", "s.yaml"}).said, "'Orders' is gone");
  must({"init", "b.xlsx", "-o", "drafted.yaml"});
  CHECK(must({"verify", "drafted.yaml", "--repo", "memory:"}).json["checks"].list().size() == 2);
}

}  // namespace
}  // namespace tidemark
