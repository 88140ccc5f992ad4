#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "base/interrupt.hpp"
#include "base/json.hpp"
#include "data/database/connecting.hpp"
#include "data/database/drivers.hpp"
#include "data/database/url.hpp"
#include "data/storage/http.hpp"

namespace tidemark {
namespace {

constexpr Millis k_request_timeout = std::chrono::seconds{60};  // The server answers a poll within seconds.
constexpr Millis k_busy_patience = std::chrono::seconds{120};
constexpr Millis k_cancel_timeout = std::chrono::seconds{3};
constexpr int k_tries_unanswered = 4;
constexpr std::size_t k_most_page_bytes = 64 << 20;

std::string variable(const char* name, const std::string& fallback = {}) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != 0 ? value : fallback;
}

DbType type_named(const std::string& name) {
  using enum DbType;
  static const std::map<std::string, DbType> k_types{
      {"boolean", boolean}, {"tinyint", integer}, {"smallint", integer}, {"integer", integer}, {"bigint", integer},
      {"real", single},     {"double", real},     {"decimal", decimal},  {"varchar", text},    {"char", text},
      {"uuid", text},       {"date", date},       {"timestamp", time}};
  const auto found = k_types.find(name.substr(0, name.find_first_of("( ")));
  if (found == k_types.end()) return other;
  return name.ends_with("with time zone") ? zoned_time : found->second;
}

/// The protocol takes parameters only as literals.
std::string with_parameters(const std::string& sql, ValueRow parameters) {
  const auto literal = [](std::string_view text) { return "'" + replace_all(text, "'", "''") + "'"; };
  Names literals;
  for (const Value& value : parameters) {
    const std::string text = literal(text_of(value));
    literals.push_back(std::array<std::string, 4>{"NULL", "BIGINT " + text, "DOUBLE " + text, text}.at(value.index()));
  }
  return literals.empty() ? sql : "EXECUTE IMMEDIATE " + literal(sql) + " USING " + join(literals, ", ");
}

class Trino final : public Database {
 public:
  Trino(const std::string& location, const DatabaseOptions& options)
      : name_{without_secrets(location)}, timeout_{options.timeout} {
    if (options.mode != DatabaseOptions::Mode::read_only) throw UsageError{{name_}, "Trino can only be a source"};
    const Url url = Url::parse(location, {"tls", "ca"});
    token_ = variable("TRINO_TOKEN");
    base_.user = url.user.empty() ? variable("TRINO_USER", token_.empty() ? "tidemark" : "") : url.user;
    base_.password = !token_.empty() ? "" : url.password.empty() ? variable("TRINO_PASSWORD") : url.password;
    base_.ca_file = url.parameter("ca");
    base_.most_bytes = k_most_page_bytes;
    const bool is_local = url.host == "localhost" || url.host == "127.0.0.1" || url.host == "[::1]";
    base_.direct = is_local;  // A proxy would see the password, which here needs no TLS.
    const bool needs_tls = !is_local && !(token_.empty() && base_.password.empty());
    const bool tls =
        url.flag("tls").value_or(needs_tls || url.port == 0 || url.port % 1000 == 443 || !base_.ca_file.empty());
    if (needs_tls && !tls)
      throw UsageError{{name_}, "a password or token is sent only over TLS", "leave tls=false out"};
    server_ = fmt::format("http{}://{}", tls ? "s" : "", url.host);
    port_ = url.port != 0 ? url.port : tls ? 443 : 8080;
    if (url.path.size() > 2)
      throw UsageError{{name_}, "the URL's path is more than a catalog and a schema", "name the table with table"};
    const Names session{url.path.empty() ? "" : url.path[0], url.path.size() < 2 ? "" : url.path[1]};
    for (const auto& [header, value] : {std::pair{"X-Trino-User: ", base_.user},
                                        {"X-Trino-Catalog: ", session[0]},
                                        {"X-Trino-Schema: ", session[1]},
                                        {"X-Trino-Time-Zone: ", options.zone},
                                        {"X-Trino-Source: ", "tidemark"},
                                        {"X-Trino-Client-Capabilities: ", "PARAMETRIC_DATETIME"},
                                        {"Content-Type: ", "text/plain; charset=utf-8"},
                                        {"Authorization: Bearer ", token_}}) {
      if (printable(value) != value)
        throw UsageError{{name_}, "the user, token, catalog or schema has a control character"};
      if (!value.empty()) base_.headers.push_back(header + value);
    }
  }

  [[nodiscard]] const Driver& driver() const override { return trino_driver(); }
  [[nodiscard]] const std::string& name() const override { return name_; }

 private:
  void execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
               const ColumnReader& on_columns) override {
    deadline_ = timeout_ ? clock_now() + *timeout_ : Timestamp::max();
    const OnInterrupt interrupt{[this] { cancel(); }};
    std::optional<DbColumns> columns;
    try {
      // Only the absence of a next address ends a query: a page may have no rows, and an error may follow rows.
      for (Node page =
               fetch("POST", fmt::format("{}:{}/v1/statement", server_, port_), with_parameters(sql, parameters));
           ; page = fetch("GET", next_)) {
        follow(page["nextUri"].is_text() ? page["nextUri"].text() : "");
        if (!page["error"].is_null()) fail(page["error"]);
        if (!columns && page["columns"].is_list()) {
          columns.emplace();
          for (const Node& column : page["columns"].list())
            columns->push_back(
                {column["name"].text(), type_named(column["type"].text()), column["type"].text().starts_with("char")});
          if (on_columns) on_columns(*columns);
        }
        for (const Node& row : page["data"].list()) read_row(row.list(), columns.value_or(DbColumns{}), on_row);
        if (next_.empty()) break;
      }
    } catch (...) {
      cancel();
      throw;
    }
    if (!columns) throw Error{{name_}, "the query ended without a result", "it may have been cancelled; run again"};
  }

  void read_row(const Node::List& cells, const DbColumns& columns, const RowReader& on_row) const {
    if (cells.size() != columns.size()) throw Error{{name_}, "a row of the reply does not fit its columns"};
    Names texts(cells.size());
    std::vector<Value> values(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      texts[i] = cells[i].is_text() ? cells[i].text() : strict_json(cells[i]);
      if (columns[i].is_padded) texts[i].erase(texts[i].find_last_not_of(' ') + 1);
      // DuckDB wants an offset right after the time, and only a zone's name after a space.
      if (columns[i].type == DbType::zoned_time) texts[i] = replace_all(replace_all(texts[i], " +", "+"), " -", "-");
      if (!cells[i].is_null()) values[i] = typed_value(texts[i], columns[i].type);
    }
    if (on_row) on_row(values);
  }

  void follow(const std::string& address) {
    // Every request carries the credentials.
    const std::string rest = lower(address).starts_with(lower(server_)) ? address.substr(server_.size()) : "@";
    const bool same_server =
        (rest.starts_with(':') || rest.starts_with('/')) && !contains(rest.substr(0, rest.find('/')), "@");
    const bool is_open =
        token_.empty() && base_.password.empty() && server_.starts_with("http:") && address.starts_with("http://");
    if (!address.empty() && !same_server && !is_open) {
      throw Error{{name_},
                  "the server points to another host, or away from TLS",
                  "behind a proxy, set Trino's http-server.process-forwarded=true"};
    }
    const std::lock_guard lock{mutex_};
    next_ = address;
  }

  [[nodiscard]] HttpRequest request(const std::string& method, const std::string& url, Millis timeout) const {
    HttpRequest made = base_;
    made.method = method;
    made.url = url;
    made.timeout = timeout;
    return made;
  }

  Node fetch(const std::string& method, const std::string& url, const std::string& body = {}) {
    const Timestamp start = clock_now();
    int unanswered = 0;
    for (Millis pause{50};; pause = std::min(2 * pause, Millis{2000})) {
      const Millis left = std::min(deadline_, clock_now() + k_request_timeout) - clock_now();
      if (left <= Millis{0}) throw timed_out(name_, timeout_.value_or(Millis{}));
      HttpRequest asked = request(method, url, left);
      asked.body = body;
      const HttpReply reply = client_.send(asked);
      // A proxy may answer 200 without a body, which Trino's own clients ask for again.
      const bool is_blank =
          reply.status == 200 && reply.failure.empty() && reply.body.empty() && ++unanswered < k_tries_unanswered;
      if (reply.status == 200 && reply.failure.empty() && !is_blank) return parsed(reply.body);
      const bool busy = reply.status == 429 || (reply.status >= 502 && reply.status <= 504);
      const Millis wait = std::max(pause, reply.retry_after);
      // The same address gives the same page again, and a query that only reads may be sent twice.
      const bool again = busy ? clock_now() + wait - start < k_busy_patience
                              : !reply.failure.empty() && !reply.untrusted && ++unanswered < k_tries_unanswered;
      if (!again && !is_blank && clock_now() < deadline_) refuse(reply);
      std::this_thread::sleep_until(std::min(clock_now() + wait, deadline_));
    }
  }

  [[nodiscard]] Node parsed(const std::string& body) const {
    try {
      Node page = parse_json(body, name_, WideIntegers::as_text);
      if (page["id"].is_text()) return page;
    } catch (const Error&) {
      // Reported below, in terms of the server.
    }
    throw Error{{name_}, "the server's reply is not Trino's", "check the host and the port"};
  }

  [[noreturn]] void refuse(const HttpReply& reply) const {
    if (reply.untrusted)
      throw Error{{name_},
                  "no secure connection: " + reply.failure,
                  "add ?ca=FILE for a certificate of your own, or ?tls=false for a server without TLS"};
    if (!reply.failure.empty())
      throw Error{{name_}, "cannot reach the server: " + reply.failure, "check the URL, and run again"};
    throw Error{{name_},
                fmt::format("the server answered {}", reply.status),
                reply.status == 401 || reply.status == 403 ? "set TRINO_PASSWORD or TRINO_TOKEN, and check the user"
                                                           : "run again"};
  }

  [[noreturn]] void fail(const Node& error) const {
    std::string said = error["message"].is_text() ? error["message"].text() : "the query failed";
    for (const std::string& secret : {token_, base_.password}) {
      if (!secret.empty()) said = replace_all(said, secret, "***");
    }
    if (said.starts_with("line ") && contains(said, ": ")) said.erase(0, said.find(": ") + 2);  // A place in our SQL.
    const bool stopped = error["errorName"] == "USER_CANCELED" || error["errorName"] == "ADMINISTRATIVELY_KILLED" ||
                         error["errorName"] == "ABANDONED_QUERY";
    const std::string cause = error["errorName"].is_text() ? error["errorName"].text() : "";
    if (cause.ends_with("_NOT_FOUND") || is_one_of(cause, {"SYNTAX_ERROR", "PERMISSION_DENIED", "TYPE_MISMATCH"}))
      throw StatementError{{name_}, said};
    if (error["errorType"] == "USER_ERROR" && !stopped) throw quoting_rows(StatementError{{name_}, said});
    throw quoting_rows(Error{{name_}, "the query failed in the cluster: " + said, "run again"});
  }

  /// Also from another thread.
  void cancel() {
    const std::lock_guard lock{mutex_};
    if (!next_.empty()) (void)HttpClient{}.send(request("DELETE", next_, k_cancel_timeout));
  }

  std::string name_;
  std::optional<Millis> timeout_;
  std::string server_;  // Without the port.
  unsigned port_ = 0;
  std::string token_;
  HttpRequest base_;
  HttpClient client_;
  Timestamp deadline_;
  std::mutex mutex_;
  std::string next_;
};

}  // namespace

const Driver& trino_driver() {
  static const Dialect k_dialect{
      .name = "Trino",
      .sum = "sum({})",
      .exact_sum = "sum(CAST({} AS DECIMAL(38, 0)))",
      .mean = "avg({})",
      .variance = k_variance_of_rounded,
      .correlation = k_correlation_of_rounded,
      .quantile = nullptr,
      .data_quantile = nullptr,
      .finite = "is_finite({})",
      .search = "regexp_like({}, {})",
      .whole_text = "\\A(?:{})\\z",
      .pattern_words = {},
      .by_bytes = "{}",
      .float_text = "CASE WHEN {0} IS NOT NULL THEN format('%s', {0}) END",
      .millis = "floor(round(to_unixtime(CAST({} AS timestamp(6) with time zone)) * 1e6) / 1e3)",
      .instant = "from_unixtime({})",
      .whole_or_null = "TRY_CAST({} AS BIGINT)",
      .row_hash = "from_big_endian_64(xxhash64(to_utf8(array_join({}, chr(31), chr(30)))))",
      .summable_bits = "CAST(bitwise_and({}, {}) AS DECIMAL(38, 0))",
      .correlates = false,
      .reads_text_as_time = false};
  static const Driver k_driver{
      .name = "Trino",
      .schemes = {"trino"},
      .open = open_as<Trino>,
      .list_tables = R"(SELECT CASE WHEN current_schema IS NULL THEN table_schema ELSE '' END, table_name, table_type
FROM information_schema.tables
WHERE table_schema <> 'information_schema' AND (current_schema IS NULL OR table_schema = current_schema))",
      .dialect = &k_dialect};
  return k_driver;
}

}  // namespace tidemark
