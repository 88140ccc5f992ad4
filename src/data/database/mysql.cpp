#include <errmsg.h>
#include <fmt/core.h>
#include <mysql.h>

#include <algorithm>
#include <cstdlib>

#include "base/interrupt.hpp"
#include "base/lazy_library.hpp"
#include "base/written_time.hpp"
#include "data/database/connecting.hpp"
#include "data/database/drivers.hpp"
#include "data/database/url.hpp"

namespace tidemark {

TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mariadb_connection);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_close);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_errno);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_error);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_fetch_field);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_free_result);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_get_ssl_cipher);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_init);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_options);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_query);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_real_connect);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_real_query);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_bind_param);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_bind_result);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_close);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_errno);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_error);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_execute);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_fetch);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_fetch_column);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_init);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_param_count);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_prepare);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_stmt_result_metadata);
TIDEMARK_LAZY(TIDEMARK_LIBMARIADB, mysql_thread_id);

namespace {

struct MysqlClose {
  void operator()(MYSQL* handle) const noexcept { mysql_close(handle); }
  void operator()(MYSQL_STMT* handle) const noexcept { mysql_stmt_close(handle); }
  void operator()(MYSQL_RES* handle) const noexcept { mysql_free_result(handle); }
};

DbType type_of_field(const MYSQL_FIELD& field) {
  constexpr unsigned k_binary_charset = 63;
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      return DbType::integer;
    case MYSQL_TYPE_BIT:
      return field.length == 1 ? DbType::boolean : DbType::other;
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return DbType::decimal;
    case MYSQL_TYPE_FLOAT:
      return DbType::single;
    case MYSQL_TYPE_DOUBLE:
      return DbType::real;
    case MYSQL_TYPE_DATE:
      return DbType::date;
    case MYSQL_TYPE_DATETIME:
      return DbType::time;
    case MYSQL_TYPE_TIMESTAMP:
      return DbType::zoned_time;
    case MYSQL_TYPE_TIME:
    case MYSQL_TYPE_JSON:
      return DbType::text;
    default:
      return field.charsetnr == k_binary_charset ? DbType::other : DbType::text;
  }
}

std::string offset_text(Millis offset) {
  const auto minutes = std::chrono::duration_cast<std::chrono::minutes>(std::chrono::abs(offset)).count();
  return fmt::format("{}{:02}:{:02}", offset < Millis{0} ? '-' : '+', minutes / 60, minutes % 60);
}

std::string offset_at(const Zone& zone, Timestamp time) {
  return offset_text(zone.wall(time).time_since_epoch() - time.time_since_epoch());
}

/// The clock on which a session shows its TIMESTAMPs.
struct SessionZone {
  std::optional<Zone> named{};
  std::string fixed = "+00:00";  ///< Without a named one.

  [[nodiscard]] std::string offset_of(std::string_view wall_time) const {
    return named ? offset_at(*named, parse_written_time(wall_time, *named).value_or(Timestamp{})) : fixed;
  }
};

using MysqlHandle = std::unique_ptr<MYSQL, MysqlClose>;

enum class Tls { off, preferred, encrypted, verified };

Tls tls_of(const Url& url) {
  const std::optional<bool> given = url.flag("tls");
  if (given.value_or(!url.parameter("ca").empty() || url.flag("verify")))
    return url.flag("verify").value_or(true) ? Tls::verified : Tls::encrypted;
  return given || !url.parameter("socket").empty() ? Tls::off : Tls::preferred;
}

/// It is connected unless `mysql_errno` says otherwise.
MysqlHandle try_to_connect(const Url& url, Tls tls) {
  MysqlHandle owned{mysql_init(nullptr)};
  MYSQL* handle = owned.get();
  const unsigned wait = k_connect_seconds;
  const unsigned never = 0;
  const my_bool encrypts = tls != Tls::off ? 1 : 0;
  const my_bool verifies = tls == Tls::verified ? 1 : 0;
  const std::string socket = url.parameter("socket");
  const unsigned protocol = socket.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
  mysql_options(handle, MYSQL_OPT_CONNECT_TIMEOUT, &wait);
  mysql_options(handle, MYSQL_OPT_LOCAL_INFILE, &never);  // Or a server could ask for any file of ours.
  mysql_options(handle, MYSQL_OPT_PROTOCOL, &protocol);
  mysql_options(handle, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &encrypts);
  mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
  if (!url.parameter("ca").empty()) mysql_options(handle, MYSQL_OPT_SSL_CA, url.parameter("ca").c_str());
  const std::string host = url.host.starts_with('[') ? url.host.substr(1, url.host.size() - 2) : url.host;
  mysql_real_connect(handle, host.c_str(), url.user.c_str(),
                     url.password.empty() ? std::getenv("MYSQL_PWD") : url.password.c_str(), url.path[0].c_str(),
                     url.port, socket.empty() ? nullptr : socket.c_str(), 0);
  return owned;
}

/// Where the client library puts one cell of each row.
struct MysqlCell {
  std::string bytes = std::string(128, '\0');
  double real = 0;
  unsigned long length = 0;
  my_bool is_null = 0;
  std::string shown{};

  MYSQL_BIND binding(DbType type) {
    MYSQL_BIND bind{};
    const bool is_float = type == DbType::real || type == DbType::single;  // As text, the library would round it.
    bind.buffer_type = is_float ? MYSQL_TYPE_DOUBLE : MYSQL_TYPE_STRING;
    bind.buffer = is_float ? static_cast<void*>(&real) : bytes.data();
    bind.buffer_length = bytes.size();
    bind.length = &length;
    bind.is_null = &is_null;
    return bind;
  }

  /// `zone` is the session's.
  Value value(DbType type, const SessionZone& zone) {
    if (is_null != 0) return {};
    if (type == DbType::real) return real;
    if (type == DbType::single) return typed_value(fmt::format("{}", static_cast<float>(real)), type);  // So 0.1 stays.
    const std::string_view text{bytes.data(), length};
    if (type == DbType::boolean) return std::int64_t{text == "\x01" ? 1 : 0};
    if (type == DbType::other) return shown = hex_text(text);
    // A zero month or day is MySQL's way to say that it is not known.
    if (type >= DbType::date && (text.substr(0, 10).ends_with("-00") || contains(text.substr(0, 10), "-00-")))
      return {};
    return type == DbType::zoned_time ? Value{shown = std::string{text} + zone.offset_of(text)}
                                      : typed_value(text, type);
  }
};

class Mysql final : public Database {
 public:
  Mysql(const std::string& location, const DatabaseOptions& options)
      : name_{without_secrets(location)},
        options_{options},
        url_{Url::parse(location, {"tls", "verify", "ca", "socket"})} {
    if (url_.path.size() != 1)
      throw UsageError{{name_}, "the URL names no database", "write it like mysql://user@host:3306/database"};
    connect();
    MYSQL* handle = handle_.get();
    set_zone(Zone{options.zone, {}});
    // Without it, a value that does not fit its column would be cut to size.
    command(options.mode == DatabaseOptions::Mode::read_only
                ? "SET SESSION TRANSACTION READ ONLY"
                : "SET sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'");
    if (!options.timeout) return;
    command(mariadb_connection(handle) != 0 ? fmt::format("SET max_statement_time = {}e-3", options.timeout->count())
                                            : fmt::format("SET max_execution_time = {}", options.timeout->count()));
  }

  [[nodiscard]] const Driver& driver() const override { return mysql_driver(); }
  [[nodiscard]] const std::string& name() const override { return name_; }

  void begin_writing(int lock) override {
    if (integer(fmt::format("SELECT GET_LOCK(CONCAT('tidemark {} ', LEFT(SHA2(DATABASE(), 256), 32)), {})", lock,
                            k_lock_wait_seconds)) != 1)
      throw Error{
          {name_}, "another process has kept the database locked for two minutes", "run again when it has finished"};
    run("START TRANSACTION");
  }

  /// Managed servers and MariaDB's clusters often want one.
  std::optional<std::string> required_key_type() override {
    bool is_required = false;
    run("SHOW VARIABLES WHERE Variable_name IN ('sql_require_primary_key', 'innodb_force_primary_key')", {},
        [&](ValueRow row) { is_required = is_required || text_of(row[1]) == "ON"; });
    return is_required ? std::optional<std::string>{"BIGINT AUTO_INCREMENT INVISIBLE PRIMARY KEY"} : std::nullopt;
  }

 private:
  void unlock() override { run("DO RELEASE_ALL_LOCKS()"); }

  void connect() {
    tls_ = tls_of(url_);
    handle_ = try_to_connect(url_, tls_);
    if (tls_ == Tls::preferred && mysql_errno(handle_.get()) == CR_SSL_CONNECTION_ERROR)
      handle_ = try_to_connect(url_, tls_ = Tls::off);
    const unsigned code = mysql_errno(handle_.get());
    const bool lacks_tls = code == 0 && tls_ >= Tls::encrypted && mysql_get_ssl_cipher(handle_.get()) == nullptr;
    if (code == 0 && !lacks_tls) return;
    throw Error{
        {name_},
        fmt::format("cannot connect to the {}: {}", options_.role,
                    lacks_tls ? "the server has no TLS" : mysql_error(handle_.get())),
        code == CR_SSL_CONNECTION_ERROR && tls_ == Tls::verified
            ? "a certificate that the server made itself names no host; verify=false encrypts without checking it"
            : "check the URL; a password may stand in MYSQL_PWD"};
  }

  /// A server whose tables of zones are empty gets the offset of now.
  void set_zone(const Zone& zone) {
    const std::string named = "SET time_zone = '" + zone.name() + "'";
    if (zone.name() != "UTC" && mysql_real_query(handle_.get(), named.data(), named.size()) == 0) {
      zone_.named = zone;
      return;
    }
    zone_.fixed = offset_at(zone, clock_now());
    command("SET time_zone = '" + zone_.fixed + "'");
  }

  /// From another thread, and so on a connection of its own. It ends the whole session, since ending only its query
  /// does nothing between preparing and running it.
  void cancel(unsigned long session) const {
    const MysqlHandle other = try_to_connect(url_, tls_);
    if (mysql_errno(other.get()) == 0) mysql_query(other.get(), fmt::format("KILL CONNECTION {}", session).c_str());
  }

  void command(const std::string& sql) {
    if (mysql_real_query(handle_.get(), sql.data(), sql.size()) != 0)
      fail(mysql_errno(handle_.get()), mysql_error(handle_.get()));
  }

  void execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
               const ColumnReader& on_columns) override {
    if (parameters.empty() && !on_row && !on_columns) return command(sql);  // MySQL cannot prepare them all.
    const OnInterrupt interrupt{[this, session = mysql_thread_id(handle_.get())] { cancel(session); }};
    const std::unique_ptr<MYSQL_STMT, MysqlClose> owned{mysql_stmt_init(handle_.get())};
    MYSQL_STMT* statement = owned.get();
    const auto check = [&](bool failed) {
      if (failed && mysql_stmt_errno(statement) != 0) fail(mysql_stmt_errno(statement), mysql_stmt_error(statement));
      if (failed)
        fail(mysql_errno(handle_.get()), mysql_error(handle_.get()));  // One among the rows is the connection's.
    };
    check(mysql_stmt_prepare(statement, sql.data(), sql.size()) != 0);
    if (mysql_stmt_param_count(statement) != parameters.size())
      throw StatementError{{name_}, "the SQL has a ? of its own"};
    std::vector<Value> values{parameters.begin(), parameters.end()};
    std::vector<MYSQL_BIND> binds(values.size());
    std::ranges::transform(values, binds.begin(), bound);
    check(mysql_stmt_bind_param(statement, binds.data()) != 0 || mysql_stmt_execute(statement) != 0);

    const DbColumns columns = columns_of(statement);
    if (on_columns) on_columns(columns);
    if (columns.empty()) return;
    std::vector<MysqlCell> cells(columns.size());
    const auto bind_cells = [&] {
      binds.clear();
      for (std::size_t i = 0; i < cells.size(); ++i) binds.push_back(cells[i].binding(columns[i].type));
      check(mysql_stmt_bind_result(statement, binds.data()) != 0);
    };
    bind_cells();
    values.resize(cells.size());
    for (int status = 0; (status = mysql_stmt_fetch(statement)) != MYSQL_NO_DATA;) {
      check(status == 1);
      for (unsigned i = 0; i < cells.size(); ++i) {
        if (cells[i].is_null == 0 && cells[i].length > cells[i].bytes.size()) {
          cells[i].bytes.resize(2 * cells[i].length);
          bind_cells();
          check(mysql_stmt_fetch_column(statement, &binds[i], i, 0) != 0);
        }
        values[i] = cells[i].value(columns[i].type, zone_);
      }
      if (on_row) on_row(values);
    }
  }

  static MYSQL_BIND bound(Value& value) {
    MYSQL_BIND bind{};
    bind.buffer_type =
        std::array{MYSQL_TYPE_NULL, MYSQL_TYPE_LONGLONG, MYSQL_TYPE_DOUBLE, MYSQL_TYPE_STRING}.at(value.index());
    if (auto* whole = std::get_if<std::int64_t>(&value)) bind.buffer = whole;
    if (auto* real = std::get_if<double>(&value)) bind.buffer = real;
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      bind.buffer = const_cast<char*>(text->empty() ? "" : text->data());
      bind.buffer_length = text->size();
    }
    return bind;
  }

  static DbColumns columns_of(MYSQL_STMT* statement) {
    const std::unique_ptr<MYSQL_RES, MysqlClose> shape{mysql_stmt_result_metadata(statement)};
    DbColumns columns;
    while (const MYSQL_FIELD* field = shape ? mysql_fetch_field(shape.get()) : nullptr)
      columns.push_back({field->name, type_of_field(*field)});
    return columns;
  }

  [[noreturn]] void fail(unsigned code, const std::string& said) const {
    constexpr unsigned k_mariadb_timeout = 1969;
    constexpr unsigned k_mysql_timeout = 3024;
    if (options_.timeout && (code == k_mariadb_timeout || code == k_mysql_timeout))
      throw timed_out(name_, *options_.timeout);
    if (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR)
      throw Error{{name_}, "the connection failed: " + said, "run again"};
    // Of rights, names and syntax.
    const bool is_before_any_row = (code >= 1044 && code <= 1064 && code != 1062) || (code >= 1142 && code <= 1149);
    throw is_before_any_row ? StatementError{{name_}, said} : quoting_rows(StatementError{{name_}, said});
  }

  std::string name_;
  DatabaseOptions options_;
  Url url_;
  Tls tls_ = Tls::off;
  SessionZone zone_;
  MysqlHandle handle_;
};

}  // namespace

const Driver& mysql_driver() {
  static const Driver k_driver{
      .name = "MySQL",
      .schemes = {"mysql", "mariadb"},
      .open = open_as<Mysql>,
      .quote = "`",
      .time_placeholder = "CAST({} AS DATETIME(3))",
      .list_tables = "SELECT '', table_name, table_type FROM information_schema.tables WHERE table_schema = DATABASE()",
      .list_keys =
          R"(SELECT '', table_name, column_name, '', coalesce(referenced_table_name, ''), coalesce(referenced_column_name, '')
FROM (SELECT k.*, count(*) OVER (PARTITION BY table_name, constraint_name) AS parts
      FROM information_schema.key_column_usage AS k WHERE table_schema = DATABASE()) AS used
WHERE constraint_name = 'PRIMARY' OR (referenced_table_schema = DATABASE() AND parts = 1) ORDER BY ordinal_position)",
      .gives_times_without_offset = true,
      .tables = TableSpelling{.label = "VARCHAR(191) COLLATE utf8mb4_bin",
                              .whole = "BIGINT",
                              .real = "DOUBLE",
                              .text = "LONGTEXT",
                              .time = "DATETIME(3)",
                              .exists = "SELECT engine = 'InnoDB' FROM information_schema.tables WHERE table_schema = "
                                        "DATABASE() AND table_name = ?",
                              .options = " ENGINE = InnoDB CHARSET = utf8mb4",
                              .index = "CREATE INDEX {1} ON {0} ({1})"}};
  return k_driver;
}

}  // namespace tidemark
