#include "night/rollup/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/mistakes.hpp"
#include "base/setting.hpp"
#include "night/rollup/recording.hpp"

namespace tidemark {

RollupJob::RollupJob(RollupSpec spec, Engine& engine, Misfit& misfit)
    : spec_{std::move(spec)}, engine_{engine}, misfit_{misfit}, summary_{spec_.name, ""} {
  check_expressions(spec_, engine, misfit);
  const Node details{setting("show_group_detail")};
  details_ = !details.text().empty() && Setting{details, spec_.where.file, "show_group_detail"}.flag();
  for (const Definition& param : spec_.params) {
    const std::string nearest = suggest(param.name, {"show_group_detail"});
    if (param.name != "show_group_detail" && nearest.starts_with("did"))
      throw UsageError{{spec_.where.file, param.value.line}, "unknown setting " + excerpt(param.name), nearest};
  }
  summary_.table = setting("dst_table_name");
  if (summary_.table.empty())
    throw UsageError{spec_.where, "the dataset names no result table",
                     R"(add <param name="dst_table_name">'name'</param>)"};
  if (summary_.table.size() > 63 || lower(summary_.table).starts_with("tidemark_"))
    throw UsageError{spec_.where, "a table's name has at most 63 bytes, and does not start with tidemark_",
                     "change dst_table_name"};
}

std::string RollupJob::setting(const std::string& param) {
  const auto found = std::ranges::find(spec_.params, param, &Definition::name);
  if (found == spec_.params.end()) return {};
  const RollupQuery query = compile_params(spec_, {{Expression::Form::param, param}}, {}, engine_, misfit_);
  if (query.uses_period)
    throw UsageError{{spec_.where.file, found->value.line}, param + " cannot depend on the period"};
  std::string text;
  engine_.each_row(query.sql, [&](const RowView& row) { text = text_of(row.value(0)); });
  return text;
}

PulledRows RollupJob::read(Database& source, Period period) {
  std::string sql = spec_.sql[0];
  std::vector<Value> values;
  Names texts(spec_.bound.size());
  if (!spec_.bound.empty()) {
    const RollupQuery params = compile_params(spec_, spec_.bound, period, engine_, misfit_);
    engine_.each_row(params.sql, [&](const RowView& row) {
      for (std::size_t i = 0; i < texts.size(); ++i) {
        const bool is_time = params.columns[i].type == SqlType::time;
        values.push_back(row.value(i));
        if (is_time && row.number(i)) values[i] = texts[i] = database_time(from_millis(*row.number(i)));
        if (row.text(i)) values[i] = texts[i] = *row.text(i);
        sql += (is_time ? source.time_placeholder(i + 1) : source.placeholder(i + 1)) + spec_.sql[i + 1];
      }
    });
  }
  try {
    return pull_rows(source, sql, values, engine_);
  } catch (const StatementError& refusal) {
    throw Error{spec_.sql_where, "the query failed in " + placed_message(refusal), refusal.hint};
  }
}

/// `text` keeps what the result may point to.
Value RollupJob::stored(const Definition& field, const Value& value, std::string& text) {
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr) return value;
  if (!std::isfinite(*number)) {
    ++infinite_[field.name];
    return {};
  }
  if (field.type == FieldClass::real) return *number + 0.0;
  if (std::abs(*number) >= (field.type == FieldClass::time ? 2.5e14 : 0x1p63))
    throw Error{{spec_.where.file, field.value.line},
                fmt::format("{} is too large for the class of {}", *number, excerpt(field.name))};
  return field.type == FieldClass::time ? Value{text = database_time(from_millis(*number))}
                                        : Value{static_cast<std::int64_t>(*number)};
}

void RollupJob::run(Period period, const std::function<Database&()>& source, Store* store,
                    const RollupOptions& options) {
  if (!options.redo && table_->has(period)) return void(++summary_.skipped);
  PulledRows rows = read(source(), period);  // Before the lock is taken, and before a SQLite source is written to.
  const RollupQuery query = compile_rows(spec_, rows, details_, period, engine_, misfit_);
  ResultTable::Writer writer{*table_, period, options.redo};
  if (!writer.claim()) return void(++summary_.skipped);
  std::optional<Recording> recording;
  if (store != nullptr) recording.emplace(*store, spec_, query, spec_.aggregates() && !details_, period, options.tags);

  std::size_t count = 0;
  std::vector<Value> values;
  Names texts(spec_.fields.size());
  engine_.stream(query.sql, [&](const RowView& row) {
    values.clear();
    for (const Definition& field : spec_.fields) {
      if (field.stored) values.push_back(stored(field, row.value(values.size()), texts[values.size()]));
    }
    writer.add(values);
    if (recording) recording->add(row);
    ++count;
  });
  misfit_.raise();
  // Points first. If the run dies in between, the period is done again, and saving them again replaces them.
  if (recording) recording->commit(options.redo);
  writer.commit();

  ++summary_.periods;
  summary_.rows += count;
  source_rows_ += rows.table->size();
  summary_.starts = {summary_.starts ? summary_.starts->from : period.begin, period.begin};
  summary_.points += recording ? recording->points() : 0;
  collisions_ += recording ? recording->collisions() : 0;
}

Names RollupJob::notices() const {
  Names notices;
  if (summary_.periods > 0 && source_rows_ == 0) {
    notices.push_back(fmt::format(
        "{}: the query gave no rows, with times bound like '{}'; if that is a mistake, mend it and run with --redo",
        spec_.name, database_time(summary_.starts.value().from)));
  }
  for (const auto& [field, count] : infinite_)
    notices.push_back(fmt::format("{}: {} was INF in {}, which only a string can hold; it is null there", spec_.name,
                                  field, counted(count, "row")));
  if (collisions_ > 0) {
    notices.push_back(fmt::format(
        "{}: {} had the tags and time of another, and replaced its metrics; add a <group> for what tells them apart",
        spec_.name, counted(collisions_, "row")));
  }
  return notices;
}

}  // namespace tidemark
