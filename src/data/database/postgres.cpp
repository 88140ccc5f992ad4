#include <fmt/core.h>
#include <libpq-fe.h>

#include <array>

#include "base/interrupt.hpp"
#include "base/lazy_library.hpp"
#include "data/database/connecting.hpp"
#include "data/database/drivers.hpp"
#include "data/database/url.hpp"

namespace tidemark {

TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQcancel);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQclear);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQconnectdbParams);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQconninfoFree);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQconninfoParse);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQerrorMessage);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQexec);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQfinish);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQfname);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQfreeCancel);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQftype);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQgetCancel);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQgetResult);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQgetisnull);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQgetvalue);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQnfields);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQresultErrorField);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQresultStatus);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQsendQueryParams);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQsetNoticeProcessor);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQsetSingleRowMode);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQstatus);
TIDEMARK_LAZY(TIDEMARK_LIBPQ, PQtransactionStatus);

namespace {

struct PgClose {
  void operator()(PGconn* handle) const noexcept { PQfinish(handle); }
  void operator()(PGresult* handle) const noexcept { PQclear(handle); }
  void operator()(PGcancel* handle) const noexcept { PQfreeCancel(handle); }
  void operator()(PQconninfoOption* handle) const noexcept { PQconninfoFree(handle); }
};
template <class Handle>
using Pg = std::unique_ptr<Handle, PgClose>;

constexpr Oid k_int8 = 20;
constexpr Oid k_float8 = 701;
constexpr Oid k_padded = 1042;  // char(n), whose spaces are no part of its value.

DbType type_of_oid(Oid oid) {
  constexpr Oid k_first_user_type = 16384;  // Most often an enum.
  using enum DbType;
  static const std::map<Oid, DbType> k_types{{16, boolean}, {k_int8, integer}, {21, integer},     {23, integer},
                                             {700, single}, {k_float8, real},  {1700, decimal},   {19, text},
                                             {25, text},    {k_padded, text},  {1043, text},      {2950, text},
                                             {1082, date},  {1114, time},      {1184, zoned_time}};
  return k_types.contains(oid) ? k_types.at(oid) : oid >= k_first_user_type ? text : other;
}

class Postgres final : public Database {
 public:
  Postgres(const std::string& url, const DatabaseOptions& options) : name_{without_secrets(url)}, options_{options} {
    // libpq's own complaint about a URL would quote it.
    if (!Pg<PQconninfoOption>{PQconninfoParse(url.c_str(), nullptr)})
      throw UsageError{
          {name_}, "this is not a valid URL", "write it like postgresql://user@host:5432/database?sslmode=require"};
    const std::string wait = std::to_string(k_connect_seconds);
    const std::array<const char*, 6> keys{"connect_timeout", "keepalives_idle", "fallback_application_name", "dbname",
                                          "client_encoding"};
    const std::array<const char*, 6> values{wait.c_str(), "60", "tidemark", url.c_str(), "UTF8"};
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
    if (PQstatus(connection_.get()) != CONNECTION_OK) {
      throw Error{{name_},
                  fmt::format("cannot connect to the {}: {}", options.role, complaint()),
                  "check the URL; a password may stand in PGPASSWORD or ~/.pgpass"};
    }
    PQsetNoticeProcessor(
        connection_.get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
    canceller_.reset(PQgetCancel(connection_.get()));
    const auto millis = [](Millis length) { return std::to_string(std::min<std::int64_t>(length.count(), INT32_MAX)); };
    Names settings{"TimeZone",
                   options.zone,
                   "DateStyle",
                   "ISO",
                   "extra_float_digits",
                   "3",
                   "standard_conforming_strings",
                   "on",
                   "lock_timeout",
                   millis(std::chrono::seconds{k_lock_wait_seconds})};
    if (options.timeout) settings.insert(settings.end(), {"statement_timeout", millis(*options.timeout)});
    settings_ = std::move(settings);
    if (options.zone != "UTC")
      Postgres::execute("SELECT 1", {}, [](ValueRow /*row*/) {}, {});  // It may not know the zone.
  }

  [[nodiscard]] const Driver& driver() const override { return postgres_driver(); }
  [[nodiscard]] const std::string& name() const override { return name_; }

  void begin_writing(int lock) override {
    run("BEGIN ISOLATION LEVEL READ COMMITTED");  // So that it sees what the lock's last holder wrote.
    try {
      after_begin();
      run(fmt::format("SELECT pg_advisory_xact_lock(1413762379, {})", lock));
    } catch (const Error&) {
      rollback();
      throw;
    }
  }

 private:
  /// They are local, since a pooler gives the session to other clients between transactions.
  void after_begin() override {
    Names calls;
    for (std::size_t i = 1; i < settings_.size(); i += 2)
      calls.push_back(fmt::format("set_config(${}, ${}, true)", i, i + 1));
    exchange("SELECT " + join(calls, ", "), std::vector<Value>{settings_.begin(), settings_.end()}, {}, {});
  }

  /// A query outside a transaction gets one of its own, for the settings.
  void execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
               const ColumnReader& on_columns) override {
    const bool is_read_only = options_.mode == DatabaseOptions::Mode::read_only;
    // Only a source runs the user's SQL.
    const bool is_query = is_read_only || sql.starts_with("SELECT");
    if (!is_query || PQtransactionStatus(connection_.get()) != PQTRANS_IDLE)
      return exchange(sql, parameters, on_row, on_columns);
    exchange(is_read_only ? "BEGIN READ ONLY" : "BEGIN", {}, {}, {});
    try {
      Postgres::after_begin();
      exchange(sql, parameters, on_row, on_columns);
    } catch (...) {
      if (connection_) PQclear(PQexec(connection_.get(), "ROLLBACK"));
      throw;
    }
    exchange("COMMIT", {}, {}, {});
  }

  void exchange(const std::string& sql, ValueRow parameters, const RowReader& on_row, const ColumnReader& on_columns) {
    const OnInterrupt interrupt{[this] { cancel(); }};
    send(sql, parameters);
    PQsetSingleRowMode(connection_.get());
    Pg<PGresult> failure;
    std::optional<DbColumns> columns;
    try {
      while (Pg<PGresult> result{PQgetResult(connection_.get())}) {
        const ExecStatusType status = PQresultStatus(result.get());
        if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT)
          throw Error{{name_}, "the SQL must be a query, not COPY"};
        if (status == PGRES_FATAL_ERROR && !failure) failure = std::move(result);
        if (status != PGRES_SINGLE_TUPLE && status != PGRES_TUPLES_OK) continue;
        if (!columns) {
          columns = columns_of(result.get());
          if (on_columns) on_columns(*columns);
        }
        if (status == PGRES_SINGLE_TUPLE && on_row) on_row(row_of(result.get(), *columns));
      }
    } catch (...) {
      cancel();
      connection_.reset();  // The rest of the result is still on its way.
      throw;
    }
    if (failure) fail(failure.get());
  }

  void send(const std::string& sql, ValueRow parameters) {
    Names texts(parameters.size());
    std::vector<const char*> pointers;
    std::vector<Oid> types;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      texts[i] = text_of(parameters[i]);
      if (texts[i].find('\0') != std::string::npos)
        throw Error{{name_}, "PostgreSQL cannot hold text with a zero byte: " + excerpt(texts[i])};
      pointers.push_back(is_null(parameters[i]) ? nullptr : texts[i].c_str());
      types.push_back(std::array<Oid, 4>{0, k_int8, k_float8, 0}.at(parameters[i].index()));
    }
    // This form takes one statement only.
    if (PQsendQueryParams(connection_.get(), sql.c_str(), static_cast<int>(texts.size()), types.data(), pointers.data(),
                          nullptr, nullptr, 0) == 0)
      fail(nullptr);
  }

  static DbColumns columns_of(const PGresult* result) {
    DbColumns columns;
    for (int i = 0; i < PQnfields(result); ++i)
      columns.push_back({PQfname(result, i), type_of_oid(PQftype(result, i))});
    return columns;
  }

  ValueRow row_of(const PGresult* result, const DbColumns& columns) {
    row_.clear();
    for (const DbColumn& column : columns) {
      const int at = static_cast<int>(row_.size());
      std::string_view text = PQgetvalue(result, 0, at);
      if (PQftype(result, at) == k_padded) text = text.substr(0, text.find_last_not_of(' ') + 1);
      row_.push_back(PQgetisnull(result, 0, at) != 0 ? Value{} : typed_value(text, column.type));
    }
    return row_;
  }

  void cancel() const {
    std::array<char, 256> ignored{};
    PQcancel(canceller_.get(), ignored.data(), ignored.size());
  }

  [[nodiscard]] std::string complaint() const { return split(PQerrorMessage(connection_.get()), '\n')[0]; }

  [[noreturn]] void fail(const PGresult* result) const {
    const auto field = [&](int code) {
      const char* text = PQresultErrorField(result, code);
      return std::string{text != nullptr ? text : ""};
    };
    const std::string state = field(PG_DIAG_SQLSTATE);
    if (state.empty()) throw Error{{name_}, "the connection was lost: " + complaint(), "run again"};
    if (state == "57014" && options_.timeout) throw timed_out(name_, *options_.timeout);
    if (state == "55P03")
      throw Error{{name_},
                  fmt::format("another process has kept the {} locked for two minutes", options_.role),
                  "run again when it has finished"};
    if (state.starts_with("22")) throw quoting_rows(StatementError{{name_}, field(PG_DIAG_MESSAGE_PRIMARY)});
    if (state.starts_with("P0"))
      throw quoting_rows(Error{{name_}, field(PG_DIAG_MESSAGE_PRIMARY)});  // A function's own.
    if (is_one_of(state.substr(0, 2), {"0A", "21", "42", "54"}))
      throw StatementError{{name_}, field(PG_DIAG_MESSAGE_PRIMARY), field(PG_DIAG_MESSAGE_HINT)};
    throw Error{{name_}, field(PG_DIAG_MESSAGE_PRIMARY), field(PG_DIAG_MESSAGE_HINT)};
  }

  std::string name_;
  DatabaseOptions options_;
  Names settings_;  // Each name, and then its value.
  Pg<PGconn> connection_;
  Pg<PGcancel> canceller_;
  std::vector<Value> row_;
};

}  // namespace

const Driver& postgres_driver() {
  static const Dialect k_dialect{.name = "PostgreSQL",
                                 .most_aggregates = 1500,  // A result has at most 1,664 columns, with the keys.
                                 .sum = "sum({})",
                                 .mean = "avg({})",
                                 .variance = k_variance_of_rounded,
                                 .correlation = k_correlation_of_rounded,
                                 .quantile = "percentile_cont({1}) WITHIN GROUP (ORDER BY {0})",
                                 .data_quantile = "percentile_disc({1}) WITHIN GROUP (ORDER BY {0})",
                                 .finite = "(abs({}) < 'Infinity')",
                                 .search = "({} ~ {})",
                                 .whole_text = "^(?:{})$",
                                 // Its \b is a backspace.
                                 .pattern_words = {{"\\b", "\\y"},
                                                   {"\\B", "\\Y"},
                                                   {"\\z", "\\Z"},
                                                   {"\\p{L}", "[:alpha:]"},
                                                   {"\\p{N}", "[:digit:]"},
                                                   {"\\pL", "[:alpha:]"},
                                                   {"\\pN", "[:digit:]"}},
                                 .by_bytes = "{} COLLATE \"C\"",
                                 .comparable = "CAST({} AS VARCHAR)",
                                 .float_text = "CAST({} AS VARCHAR)",
                                 .millis = "floor(extract(epoch FROM CAST({} AS timestamptz)) * 1000)",
                                 .instant = "to_timestamp({})",
                                 .whole_or_null = "CASE WHEN abs({0}) < 1e18 THEN CAST({0} AS BIGINT) END",
                                 .row_hash = "hashtextextended(array_to_string({}, chr(31), chr(30)), 0)",
                                 .correlates = true};
  static const Driver k_driver{
      .name = "PostgreSQL",
      .schemes = {"postgresql", "postgres"},
      .open = open_as<Postgres>,
      .placeholder = "${}",
      .begin_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
      // Unlike information_schema, this also has what the user may not read, which must fail and not go unwatched.
      .list_tables = R"(SELECT CASE WHEN nspname = current_schema() THEN '' ELSE nspname::text END, relname::text,
       CASE WHEN relkind IN ('v', 'f') THEN 'VIEW' ELSE 'TABLE' END
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'm', 'v', 'f') AND NOT relispartition
  AND nspname <> 'information_schema' AND left(nspname, 3) <> 'pg_')",
      .list_keys =
          R"(SELECT CASE WHEN s.nspname = current_schema() THEN '' ELSE s.nspname::text END, t.relname::text, c.attname::text,
       CASE WHEN ps.nspname <> current_schema() THEN ps.nspname::text ELSE '' END,
       coalesce(p.relname::text, ''), coalesce(pc.attname::text, '')
FROM pg_constraint AS k CROSS JOIN unnest(k.conkey) WITH ORDINALITY AS part(number, place)
JOIN pg_class AS t ON t.oid = k.conrelid JOIN pg_namespace AS s ON s.oid = t.relnamespace
JOIN pg_attribute AS c ON c.attrelid = t.oid AND c.attnum = part.number
LEFT JOIN pg_class AS p ON p.oid = k.confrelid LEFT JOIN pg_namespace AS ps ON ps.oid = p.relnamespace
LEFT JOIN pg_attribute AS pc ON pc.attrelid = p.oid AND pc.attnum = k.confkey[1]
WHERE k.contype = 'p' OR (k.contype = 'f' AND cardinality(k.conkey) = 1 AND NOT p.relispartition)
ORDER BY part.place)",
      .tables = TableSpelling{.label = "text",
                              .whole = "bigint",
                              .real = "double precision",
                              .text = "text",
                              .time = "timestamp(3)",
                              .exists = "SELECT 1 FROM pg_class WHERE relname = $1 AND pg_table_is_visible(oid)",
                              .index = "CREATE INDEX ON {0} ({1})"},
      .dialect = &k_dialect};
  return k_driver;
}

}  // namespace tidemark
