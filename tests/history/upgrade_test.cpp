#include <sqlite3.h>

#include "support/deliveries.hpp"
#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

std::string stored_sizes() { return must({"history", "--metric", "size"}).each("points", "value"); }

TEST_CASE("row counts that format 2 has scaled are restored from its profiles", "[repository]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {by: [country]}}]", orders_of, 10);
  const std::string measured = stored_sizes();
  sqlite3* database = nullptr;
  sqlite3_open("tidemark.db", &database);
  REQUIRE(sqlite3_exec(database, "UPDATE points SET value = value * 4.97", nullptr, nullptr, nullptr) == SQLITE_OK);
  REQUIRE(stored_sizes() != measured);
  sqlite3_exec(database, "PRAGMA user_version = 2", nullptr, nullptr, nullptr);
  sqlite3_close(database);

  CHECK(stored_sizes() == measured);
  CHECK(run_sql("tidemark.db", "SELECT * FROM pragma_user_version") == "2");
  must({"record", "--metric", "other", "--value", "1"});
  CHECK(run_sql("tidemark.db", "SELECT * FROM pragma_user_version") == "3");
  CHECK(stored_sizes() == measured);
}

}  // namespace
}  // namespace tidemark
