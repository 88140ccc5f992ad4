// An ADBC driver that stands in for the warehouses that cannot be reached. It is DuckDB's own, but sqlglot first reads
// each statement in the warehouse's dialect, and writes it for DuckDB.

#include <duckdb/common/adbc/adbc.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" AdbcStatusCode duckdb_adbc_init(int version, void* driver, AdbcError* error);

namespace {

constexpr std::array k_dialects{"snowflake", "bigquery", "databricks", "redshift"};

decltype(AdbcDriver::StatementSetSqlQuery) set_duckdb_query = nullptr;

/// It ends when this process does.
int start_translator() {
  std::array<int, 2> ends{};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  const char* variable = std::getenv("TIDEMARK_TEST_SQLGLOT");
  std::string python = variable != nullptr ? variable : "python3";
  std::string script = TIDEMARK_TRANSLATOR;
  const std::array<char*, 3> words{python.data(), script.data()};
  if (posix_spawnp(nullptr, words[0], &actions, nullptr, words.data(), environ) != 0) std::abort();
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  return ends[0];
}

std::string translated(const char* dialect, const char* sql) {
  static const int k_translator = start_translator();
  dprintf(k_translator, "%s %s%c", dialect, sql, 0);
  std::string answer;
  std::array<char, 4096> block{};
  while (!answer.ends_with('\0')) {
    const ssize_t count = read(k_translator, block.data(), block.size());
    if (count <= 0) std::abort();
    answer.append(block.data(), static_cast<std::size_t>(count));
  }
  return answer;
}

template <std::size_t Dialect>
AdbcStatusCode stand_in(int version, void* raw_driver, AdbcError* error) {
  const AdbcStatusCode status = duckdb_adbc_init(version, raw_driver, error);
  auto* driver = static_cast<AdbcDriver*>(raw_driver);
  set_duckdb_query = driver->StatementSetSqlQuery;
  driver->StatementSetSqlQuery = [](AdbcStatement* statement, const char* sql, AdbcError* refusal) {
    return set_duckdb_query(statement, translated(k_dialects[Dialect], sql).c_str(), refusal);
  };
  return status;
}

}  // namespace

extern "C" {
AdbcStatusCode stand_in_for_snowflake(int version, void* driver, AdbcError* error) {
  return stand_in<0>(version, driver, error);
}
AdbcStatusCode stand_in_for_bigquery(int version, void* driver, AdbcError* error) {
  return stand_in<1>(version, driver, error);
}
AdbcStatusCode stand_in_for_databricks(int version, void* driver, AdbcError* error) {
  return stand_in<2>(version, driver, error);
}
AdbcStatusCode stand_in_for_redshift(int version, void* driver, AdbcError* error) {
  return stand_in<3>(version, driver, error);
}
}
