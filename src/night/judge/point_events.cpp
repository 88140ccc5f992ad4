#include "night/judge/point_events.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "data/place/loaded_table.hpp"
#include "logic/model/status.hpp"

namespace tidemark {
namespace {

std::vector<Origin::Field> own_fields() {
  return {{"time", "TIMESTAMP WITH TIME ZONE"},
          {"metric", "VARCHAR"},
          {"value", "DOUBLE"},
          {"status", "VARCHAR"},
          {"lower", "DOUBLE"},
          {"upper", "DOUBLE"},
          {"failed_checks", "VARCHAR"}};
}

/// Each tag with its column, whose name gives way to those that are taken.
std::map<std::string, std::string> tag_columns(const SeriesHistory& history) {
  std::set<std::string> taken;
  for (const Origin::Field& field : own_fields()) taken.insert(field.name);
  std::map<std::string, std::string> columns;
  for (const Series& series : history.series) {
    for (const auto& [tag, value] : series.tags) columns.emplace(tag, tag);
  }
  for (auto& [tag, column] : columns) {
    while (!taken.insert(lower(column)).second) column.insert(0, "tag.");
  }
  return columns;
}

Value finite(double number) { return std::isfinite(number) ? Value{number} : Value{}; }

}  // namespace

std::unique_ptr<Dataset> point_events(Engine& engine, const SeriesHistory& history, const std::string& name) {
  const std::map<std::string, std::string> tags = tag_columns(history);
  std::vector<Origin::Field> fields = own_fields();
  for (const auto& [tag, column] : tags) fields.push_back({column, "VARCHAR"});
  std::vector<CellStorage> storage;
  storage.reserve(fields.size());
  for (const Origin::Field& field : fields)
    storage.push_back(field.type == "DOUBLE" ? CellStorage::real : CellStorage::text);

  auto rows = std::make_unique<TableWriter>(engine, storage);
  std::vector<Value> row;
  for (const HistoryEntry& entry : history.entries) {
    const Series& series = history.series[entry.series];
    const std::string time = iso_time(entry.point.time);
    Names failed;
    for (const StoredVerdict& verdict : entry.verdicts) {
      if (is_failure(verdict.status)) failed.push_back(verdict.check_name);
    }
    const std::string failed_checks = join(failed, "; ");
    row = {time, series.metric, finite(entry.point.value)};
    if (const StoredVerdict* worst = entry.worst_verdict()) {
      row.insert(row.end(), {k_status_names.at(static_cast<std::size_t>(worst->status)), finite(worst->lower),
                             finite(worst->upper), failed_checks});
    }
    row.resize(fields.size() - tags.size());
    for (const auto& [tag, column] : tags)
      row.push_back(series.tags.contains(tag) ? Value{series.tags.at(tag)} : Value{});
    rows->add(row);
  }
  return std::make_unique<Dataset>(engine, Source{}, std::make_unique<LoadedTable>(name, fields, std::move(rows)));
}

Pattern over_points(Pattern pattern, const SeriesHistory& history) {
  pattern.time_column = "time";
  if (!pattern.key.empty()) return pattern;
  pattern.key = {"metric"};
  for (const auto& [tag, column] : tag_columns(history)) pattern.key.push_back(column);
  return pattern;
}

}  // namespace tidemark
