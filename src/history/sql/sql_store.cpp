#include "history/sql/sql_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/json.hpp"
#include "history/legacy/format_1.hpp"
#include "history/sql/sql_schema.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

std::int64_t row_limit(std::size_t last) { return last == k_all ? INT64_MAX : static_cast<std::int64_t>(last); }
Value stored_number(double value) { return std::isnan(value) ? Value{} : Value{value}; }
double read_number(const Value& value) { return number_of(value).value_or(k_no_value); }

class SqlStore final : public Store {
 public:
  SqlStore(std::unique_ptr<Database> database, std::size_t version)
      : database_{std::move(database)}, found_format_{version == 0 ? k_format_version : version} {
    if (is_sqlite(*database_)) {
      database_->run("PRAGMA synchronous = FULL");   // A run that was reported as saved survives a power cut.
      database_->run("PRAGMA cache_size = -65536");  // Up to 64 MB. With 2, a run of many series spills page by page.
    }
    if (version == 0) create_tables(*database_);
  }

  void begin(Access access) override {
    access == Access::write ? database_->begin_writing(k_repository_lock) : database_->begin_reading();
    if (found_format_ == k_format_version) return;
    try {
      settle_format(access);
    } catch (const Error&) {
      rollback();
      throw;
    }
  }
  [[nodiscard]] std::size_t found_format() const override { return found_format_; }
  void commit() override { database_->commit(); }
  void rollback() noexcept override { database_->rollback(); }

  std::vector<Series> find_series(const Metric* metric, const Tags& tags) override {
    std::map<std::pair<std::string, Tags>, Series> ordered;
    const auto take = [&](ValueRow row) {
      Series series{whole(row[0]), text_of(row[1]), tags_from_node(parse_json(text_of(row[2]), database_->name()))};
      if (has_tags(series.tags, tags)) ordered.emplace(std::pair{text_of(row[3]), series.tags}, series);
    };
    if (metric != nullptr) {
      run("SELECT id, metric, tags, key FROM @series WHERE key = $1", {metric->key()}, take);
    } else if (tags.empty()) {
      run("SELECT id, metric, tags, key FROM @series", {}, take);
    } else {
      run("SELECT id, metric, tags, key FROM @series WHERE id IN (SELECT series FROM @series_tags WHERE name = $1 AND "
          "value = $2)",
          {tags.begin()->first, tags.begin()->second}, take);
    }
    std::vector<Series> found;
    found.reserve(ordered.size());
    for (auto& [key, series] : ordered) found.push_back(std::move(series));
    return found;
  }

  std::optional<SeriesId> series_id(const Metric& metric, const Tags& tags) override {
    return database_->integer(
        spelt(is_sqlite(*database_)
                  ? "SELECT id FROM @series WHERE key = $1 AND tags = $2"
                  : "SELECT id FROM @series WHERE key || tags = $1 || $2 AND length(key) = length($1)"),
        {metric.key(), stored_json(tags_to_node(tags))});
  }

  SeriesId add_series(const Metric& metric, const Tags& tags) override {
    if (const auto known = series_id(metric, tags)) return *known;
    run("INSERT INTO @series (key, tags, metric) VALUES ($1, $2, $3)",
        {metric.key(), stored_json(tags_to_node(tags)), metric.text()});
    const SeriesId id =
        database_->integer(is_sqlite(*database_) ? "SELECT last_insert_rowid()" : "SELECT lastval()").value();
    for (const auto& [name, value] : tags) run("INSERT INTO @series_tags VALUES ($1, $2, $3)", {name, value, id});
    return id;
  }

  std::vector<StoredPoint> points(SeriesId series, TimeRange range, std::size_t last) override {
    std::vector<StoredPoint> found;
    run("SELECT time, value, structure FROM @points WHERE series = $1 AND time BETWEEN $2 AND $3 ORDER BY time DESC "
        "LIMIT $4",
        {series, to_millis(range.from), to_millis(range.to), row_limit(last)}, [&](ValueRow row) {
          found.push_back({from_millis(whole(row[0])), read_number(row[1]), text_of(row[2])});
        });
    std::ranges::reverse(found);
    return found;
  }

  void put_points(SeriesId series, std::span<const StoredPoint> points) override {
    Inserter rows{*database_, spelt("INSERT INTO @points"), 4,
                  "ON CONFLICT (series, time) DO UPDATE SET value = excluded.value, structure = excluded.structure"};
    Timestamp previous = Timestamp::min();
    for (const StoredPoint& point : points) {
      if (point.time <= previous) rows.flush();  // PostgreSQL refuses a statement that has a key twice.
      previous = point.time;
      rows.add(std::array<Value, 4>{series, to_millis(point.time), stored_number(point.value),
                                    point.structure.empty() ? Value{} : Value{point.structure}});
    }
    rows.flush();
  }

  void erase_points(SeriesId series, TimeRange range) override {
    run("DELETE FROM @points WHERE series = $1 AND time BETWEEN $2 AND $3",
        {series, to_millis(range.from), to_millis(range.to)});
  }

  std::vector<StoredVerdict> verdicts(SeriesId series, TimeRange range) override {
    std::vector<StoredVerdict> found;
    const char* sql =
        reads_format_1_
            ? "SELECT time, suite, name, status, lower, upper, message, NULL, NULL, NULL, NULL, NULL FROM @verdicts "
              "WHERE series = $1 AND time BETWEEN $2 AND $3 ORDER BY time, suite, name"
            : "SELECT time, suite, name, status, lower, upper, message, title, reason, value, expected, score "
              "FROM @verdicts WHERE series = $1 AND time BETWEEN $2 AND $3 ORDER BY time, suite, name";
    run(sql, {series, to_millis(range.from), to_millis(range.to)},
        [&](ValueRow row) { found.push_back(read_verdict(row)); });
    return found;
  }

  void put_verdict(SeriesId series, const StoredVerdict& verdict) override {
    run("INSERT INTO @verdicts VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) "
        "ON CONFLICT (series, time, suite, name) DO UPDATE SET status = excluded.status, lower = excluded.lower, "
        "upper = excluded.upper, message = excluded.message, title = excluded.title, reason = excluded.reason, "
        "value = excluded.value, expected = excluded.expected, score = excluded.score",
        {series, to_millis(verdict.time), verdict.check.suite, verdict.check.key, status_name(verdict.status),
         stored_number(verdict.lower), stored_number(verdict.upper), verdict.message,
         verdict.check_name == verdict.check.key ? Value{} : Value{verdict.check_name}, reason_name(verdict.reason),
         stored_number(verdict.value), stored_number(verdict.expected),
         stored_number(verdict.score.value_or(k_no_value))});
  }

  void erase_verdict(SeriesId series, const StoredVerdict& verdict) override {
    run("DELETE FROM @verdicts WHERE series = $1 AND time = $2 AND suite = $3 AND name = $4",
        {series, to_millis(verdict.time), verdict.check.suite, verdict.check.key});
  }

  void erase_verdicts(SeriesId series, TimeRange range) override {
    run("DELETE FROM @verdicts WHERE series = $1 AND time BETWEEN $2 AND $3",
        {series, to_millis(range.from), to_millis(range.to)});
  }

  std::vector<Record> records(SeriesId series, const std::optional<std::string>& kind,
                              const std::optional<std::string>& name, TimeRange range, std::size_t last) override {
    // Not one statement with optional conditions, so that the primary key serves the common cases.
    static const std::array<std::string, 3> k_queries = [] {
      std::array<std::string, 3> queries{"$2 = '' AND ($3 = '' OR name = $3)", "kind = $2 AND $3 = ''",
                                         "kind = $2 AND name = $3"};
      for (std::string& query : queries)
        query = fmt::format(
            "SELECT kind, name, time, body FROM @records WHERE series = $1 AND {} AND time BETWEEN $4 AND $5 "
            "ORDER BY time DESC, kind DESC, name DESC LIMIT $6",
            query);
      return queries;
    }();
    std::vector<Record> found;
    run(k_queries.at(!kind   ? 0
                     : !name ? 1
                             : 2)
            .c_str(),
        {series, kind.value_or(""), name.value_or(""), to_millis(range.from), to_millis(range.to), row_limit(last)},
        [&](ValueRow row) {
          found.push_back({text_of(row[0]), text_of(row[1]), from_millis(whole(row[2])), text_of(row[3])});
        });
    std::ranges::reverse(found);
    return found;
  }

  void put_record(SeriesId series, const Record& record) override {
    run("INSERT INTO @records VALUES ($1, $2, $3, $4, $5) ON CONFLICT (series, kind, name, time) DO UPDATE SET body = "
        "excluded.body",
        {series, record.kind, record.name, to_millis(record.time), record.body});
  }

  void erase_record(SeriesId series, const Record& record) override {
    run("DELETE FROM @records WHERE series = $1 AND kind = $2 AND name = $3 AND time = $4",
        {series, record.kind, record.name, to_millis(record.time)});
  }

  Names find_damage() override {
    Names damage;
    if (!database_->integer(spelt("SELECT id FROM @series LIMIT 1"))) damage.emplace_back(k_never_written);
    if (!is_sqlite(*database_))
      return damage;  // PostgreSQL enforces the references, and fails a read of what is damaged.
    run("SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok' UNION ALL "
        "SELECT DISTINCT 'rows of ' || \"table\" || ' belong to no series' FROM pragma_foreign_key_check",
        {}, [&](ValueRow row) { damage.push_back(text_of(row[0])); });
    return damage;
  }

 private:
  /// Looks again in each transaction, since another process may have migrated, and our own migration been rolled back.
  void settle_format(Access access) {
    found_format_ = format_version(*database_);
    reads_format_1_ = found_format_ == 1 && access == Access::read;
    if (found_format_ < k_format_version && access == Access::write) migrate(*database_, found_format_);
  }

  [[nodiscard]] StoredVerdict read_verdict(ValueRow row) const {
    StoredVerdict verdict{.time = from_millis(whole(row[0])),
                          .check = {text_of(row[1]), text_of(row[2])},
                          .check_name = text_of(is_null(row[7]) ? row[2] : row[7]),
                          .status = parse_status(text_of(row[3])),
                          .value = read_number(row[9]),
                          .expected = read_number(row[10]),
                          .lower = read_number(row[4]),
                          .upper = read_number(row[5]),
                          .score = number_of(row[11]),
                          .message = text_of(row[6])};
    verdict.reason =
        is_null(row[8]) ? reason_in_format_1(verdict.status, verdict.message) : parse_reason(text_of(row[8]));
    return verdict;
  }

  [[nodiscard]] std::int64_t whole(const Value& value) const {
    if (const auto* number = std::get_if<std::int64_t>(&value)) return *number;
    throw Error{{database_->name()},
                "the repository is damaged: a time or a series is not a whole number",
                "restore it from a backup"};
  }

  /// `sql` lives for ever, and has an @ before each table.
  const std::string& spelt(const char* sql) {
    std::string& text = spelt_[sql];
    if (text.empty())
      text = replace_all(replace_all(sql, "@", table_prefix(*database_)), "$", is_sqlite(*database_) ? "?" : "$");
    return text;
  }
  void run(const char* sql, std::initializer_list<Value> parameters, const Database::RowReader& on_row = {}) {
    database_->run(spelt(sql), parameters, on_row);
  }

  std::unique_ptr<Database> database_;
  std::size_t found_format_;
  bool reads_format_1_ = false;
  std::map<const char*, std::string> spelt_;
};

}  // namespace

std::unique_ptr<Store> open_sql_store(const Address& address, Access access) {
  using Mode = DatabaseOptions::Mode;
  auto database =
      open_database(address, {.mode = access == Access::write ? Mode::create : Mode::write, .role = "repository"});
  const std::size_t version = format_version(*database);
  if (access == Access::read && version == 0) return nullptr;
  return std::make_unique<SqlStore>(std::move(database), version);
}

}  // namespace tidemark
