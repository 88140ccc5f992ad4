#include "night/rollup/destination.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/written_time.hpp"

namespace tidemark {
namespace {

constexpr int k_rollup_lock = 2;
// Part of the stored format, as are its columns and the two that each result table has beside its fields.
constexpr const char* k_progress = "tidemark_progress";
constexpr const char* k_of_dataset = " WHERE result_table = ? AND dataset = ?";

const TableSpelling& spelling_for(const Database& database) { return database.driver().tables.value(); }

const char* type_in(const Database& database, FieldClass type) {
  const TableSpelling& spelling = spelling_for(database);
  // By FieldClass, with a type for names in place of none.
  const std::array types{spelling.label, spelling.whole, spelling.real, spelling.text, spelling.time};
  return types.at(static_cast<std::size_t>(type));
}

}  // namespace

ResultTable::ResultTable(Database& database, const RollupSpec& spec, std::string name)
    : database_{database}, spec_{spec}, name_{std::move(name)} {
  for (const Definition& field : spec.fields) {
    if (field.stored) columns_.emplace_back(field.name, field.type);
  }
  columns_.insert(columns_.end(), {{"tidemark_dataset", FieldClass::unstated}, {"tidemark_period", FieldClass::time}});
  database.begin_writing(k_rollup_lock);
  try {
    create();
    database.commit();
  } catch (const Error&) {
    database.rollback();
    throw;
  }
  check_columns();
}

bool ResultTable::exists(const std::string& table) {
  const auto found = database_.integer(spelling_for(database_).exists, {table});
  if (found == 0)
    throw Error{{database_.name()},
                fmt::format("the table {} has no transactions", excerpt(table)),
                "change its engine to InnoDB"};
  return found.has_value();
}

void ResultTable::create() {
  const TableSpelling& spelling = spelling_for(database_);
  if (!exists(k_progress)) {
    database_.run(
        fmt::format("CREATE TABLE {0} (result_table {1} NOT NULL, dataset {1} NOT NULL, period_start {2} NOT NULL, "
                    "period_end {2} NOT NULL, "
                    "row_count {3} NOT NULL, PRIMARY KEY (result_table, dataset, period_start)){4}",
                    k_progress, type_in(database_, FieldClass::unstated), type_in(database_, FieldClass::time),
                    type_in(database_, FieldClass::whole), spelling.options));
  }
  if (exists(name_)) {
    if (spelling.stored_name != nullptr)  // It takes Stats for stats, as the record of progress must then.
      database_.run(spelling.stored_name, {std::string{name_}}, [&](ValueRow row) { name_ = text_of(row[0]); });
    return;
  }
  // A table that was dropped took its periods along. First, since MySQL commits at each CREATE.
  run("DELETE FROM " + std::string{k_progress}, " WHERE result_table = ?", {name_});
  Names declared;
  for (const auto& [column, type] : columns_)
    declared.push_back(database_.quoted(column) + " " + type_in(database_, type));
  if (const std::optional<std::string> type = database_.required_key_type())
    declared.push_back("tidemark_row " + *type);
  database_.run(fmt::format("CREATE TABLE {} ({}){}", database_.quoted(name_), join(declared, ", "), spelling.options));
  database_.run(fmt::format(fmt::runtime(spelling.index), database_.quoted(name_), "tidemark_period",
                            database_.quoted("tidemark_period_of_" + name_)));
}

void ResultTable::check_columns() {
  Names present;
  Names rounding;
  database_.run(fmt::format("SELECT * FROM {} LIMIT 0", database_.quoted(name_)), {}, {},
                [&](const DbColumns& columns) {
                  for (const DbColumn& column : columns) {
                    present.push_back(lower(column.name));
                    if (column.type == DbType::integer && database_.driver().enforces_types)
                      rounding.push_back(present.back());
                  }
                });
  Names mends;
  for (const auto& [column, type] : columns_) {
    if (type != FieldClass::whole && is_one_of(lower(column), rounding)) {
      throw Error{
          {database_.name()},
          fmt::format("the column {} of {} would round its field to whole numbers", excerpt(column), excerpt(name_)),
          fmt::format("change its type to {}", type_in(database_, type))};
    }
    if (!is_one_of(lower(column), present))
      mends.push_back(fmt::format("ALTER TABLE {} ADD {} {};", database_.quoted(name_), database_.quoted(column),
                                  type_in(database_, type)));
  }
  if (!mends.empty())
    throw Error{{database_.name()},
                fmt::format("the table {} lacks {}", excerpt(name_), counted(mends.size(), "column")),
                join(mends, "\n")};
}

void ResultTable::run(const std::string& head, std::string_view tail, std::initializer_list<Value> parameters,
                      const Database::RowReader& on_row) {
  std::string sql = head;
  std::size_t count = 0;
  for (const char c : tail) sql += c == '?' ? database_.placeholder(++count) : std::string{c};
  database_.run(sql, parameters, on_row);
}

std::optional<Period> ResultTable::last_before(std::optional<Timestamp> time) {
  std::optional<Period> found;
  run(fmt::format("SELECT period_start, period_end FROM {}", k_progress),
      fmt::format("{} AND period_start < ? ORDER BY period_start DESC LIMIT 1", k_of_dataset),
      {name_, spec_.name, time ? database_time(*time) : "9999-01-01 00:00:00"}, [&](ValueRow row) {
        const auto begin = parse_written_time(text_of(row[0]), {});
        const auto end = parse_written_time(text_of(row[1]), {});
        if (!begin || !end)
          throw Error{{database_.name()}, fmt::format("{} holds a period that is no time", k_progress)};
        found = {*begin, *end};
      });
  return found;
}

std::optional<Timestamp> ResultTable::first_gap() {
  std::optional<Timestamp> gap;
  run(fmt::format("SELECT period_end FROM (SELECT period_end, lead(period_start) OVER (ORDER BY period_start) AS "
                  "next_start FROM {}",
                  k_progress),
      fmt::format("{}) AS done WHERE next_start > period_end ORDER BY period_end LIMIT 1", k_of_dataset),
      {name_, spec_.name}, [&](ValueRow row) { gap = parse_written_time(text_of(row[0]), {}); });
  return gap;
}

void ResultTable::refuse_overlap(Period period, Period done) const {
  throw Error{{database_.name()},
              fmt::format("the period from {} overlaps one from {} to {}, which {} already has", iso_time(period.begin),
                          iso_time(done.begin), iso_time(done.end), excerpt(name_)),
              "keep --every and --timezone as they were; --redo replaces periods that lie wholly within the new one"};
}

bool ResultTable::has(Period period) {
  const std::optional<Period> done = last_before(period.end);
  if (!done || done->end <= period.begin) return false;
  if (done->begin != period.begin || done->end != period.end) refuse_overlap(period, *done);
  return true;
}

ResultTable::Writer::Writer(ResultTable& table, Period period, bool redo)
    : table_{table},
      period_{period},
      redo_{redo},
      begin_{database_time(period.begin)},
      rows_{table.database_,
            [&] {
              Names names;
              for (const auto& [column, type] : table.columns_) names.push_back(table.database_.quoted(column));
              return fmt::format("INSERT INTO {} ({})", table.database_.quoted(table.name_), join(names, ", "));
            }(),
            table.columns_.size()} {
  table.database_.begin_writing(k_rollup_lock);
}

ResultTable::Writer::~Writer() {
  if (open_) table_.database_.rollback();
}

bool ResultTable::Writer::claim() {
  if (!redo_) return !table_.has(period_);
  for (const Timestamp edge : {period_.begin, period_.end}) {
    if (const auto done = table_.last_before(edge); done && done->end > edge) table_.refuse_overlap(period_, *done);
  }
  const std::string end = database_time(period_.end);
  table_.run("DELETE FROM " + table_.database_.quoted(table_.name_),
             " WHERE tidemark_dataset = ? AND tidemark_period >= ? AND tidemark_period < ?",
             {table_.spec_.name, begin_, end});
  table_.run(fmt::format("DELETE FROM {}", k_progress),
             fmt::format("{} AND period_start >= ? AND period_start < ?", k_of_dataset),
             {table_.name_, table_.spec_.name, begin_, end});
  return true;
}

void ResultTable::Writer::add(ValueRow fields) {
  row_.assign(fields.begin(), fields.end());
  row_.insert(row_.end(), {table_.spec_.name, begin_});
  rows_.add(row_);
  ++count_;
}

void ResultTable::Writer::commit() {
  rows_.flush();
  table_.run(fmt::format("INSERT INTO {}", k_progress),
             " (result_table, dataset, period_start, period_end, row_count) VALUES (?, ?, ?, ?, ?)",
             {table_.name_, table_.spec_.name, begin_, database_time(period_.end), count_});
  table_.database_.commit();
  open_ = false;
}

}  // namespace tidemark
