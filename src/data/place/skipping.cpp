#include "data/place/skipping.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "base/written_time.hpp"
#include "data/files/partition_folders.hpp"

namespace tidemark {
namespace {

/// Clocks go back, so the least time on the wall need not be the earliest.
constexpr Millis k_clock_change = std::chrono::hours{1};

/// Only for text that has one meaning, whatever else its column holds.
std::optional<Timestamp> time_of_text(const std::string& text, const Source& source, const Zone& zone) {
  static const RE2 k_iso{R"(\d{4}-\d\d-\d\d([ T].*)?)"};
  static const RE2 k_compact{R"((\d{8}))"};
  if (!source.reading.date_format.empty()) return zone.parse(text, source.reading.date_format);
  if (double number = 0; RE2::FullMatch(text, k_compact, &number)) return time_from_number(number, zone);
  return RE2::FullMatch(text, k_iso) ? parse_written_time(text, zone) : std::nullopt;
}

std::optional<TimeRange> times_between(const LakeBounds& bounds, const LakeColumn& column, const Source& source,
                                       const Zone& zone) {
  if (column.type != "DATE" && !column.type.starts_with("TIMESTAMP")) {
    const auto time = bounds.least == bounds.most ? time_of_text(bounds.least, source, zone) : std::nullopt;
    return time ? std::optional{TimeRange{*time, *time}} : std::nullopt;
  }
  const std::optional<Timestamp> least = parse_written_time(bounds.least, Zone{});
  const std::optional<Timestamp> most = parse_written_time(bounds.most, Zone{});
  if (!least || !most) return std::nullopt;
  if (column.type.ends_with("ZONE") || zone.name() == "UTC") return TimeRange{*least, *most};
  const Millis margin = column.type == "DATE" ? Millis{} : k_clock_change;
  return TimeRange{zone.instant(WallTime{least->time_since_epoch()}) - margin,
                   zone.instant(WallTime{most->time_since_epoch()}) + margin};
}

std::optional<LakeBounds> bounds_of(const LakeFile& file, const LakeColumn& column) {
  if (!column.is_in_log) return file.bounds;
  const auto value = file.partition.find(lower(column.name));
  return value == file.partition.end() ? std::nullopt : std::optional{LakeBounds{value->second, value->second}};
}

}  // namespace

Names files_of_times(const LakeSnapshot& snapshot, const Source& source, const Zone& zone) {
  const WantedTimes& wanted = source.wanted_times.value();
  const auto column = std::ranges::find_if(
      snapshot.columns, [&](const LakeColumn& one) { return lower(one.name) == lower(wanted.column); });
  Names kept;
  for (const LakeFile& file : snapshot.files) {
    const auto bounds = column == snapshot.columns.end() ? std::nullopt : bounds_of(file, *column);
    const auto times = bounds ? times_between(*bounds, *column, source, zone) : std::nullopt;
    if (!times || (times->from <= wanted.range.to && times->to >= wanted.range.from)) kept.push_back(file.path);
  }
  return kept;
}

Names files_of_times(const Names& paths, const Source& source, const Zone& zone) {
  const WantedTimes& wanted = source.wanted_times.value();
  Names kept;
  for (const std::string& path : paths) {
    const std::optional<std::string> value = partition_value_of(path, wanted.column);
    const std::optional<Timestamp> time = value ? time_of_text(*value, source, zone) : std::nullopt;
    if (!time || wanted.range.contains(*time)) kept.push_back(path);
  }
  if (kept.empty()) kept.push_back(paths.back());
  return kept;
}

}  // namespace tidemark
