#include "logic/watch/renames.hpp"

#include <algorithm>

#include "logic/watch/natures.hpp"

namespace tidemark {
namespace {

/// Two nights of one column differ in their rare values, and in their number with the weekday.
constexpr double k_distance_of_a_rename = 1.5;

bool was_accepted(const std::string& column, Timestamp night, const WatchMarks& marks) {
  const auto own = marks.by_topic.find({.column = lower(column)});
  return std::ranges::count(marks.of_all.baselines, night, &Baseline::time) > 0 ||
         (own != marks.by_topic.end() && std::ranges::count(own->second.baselines, night, &Baseline::time) > 0);
}

std::vector<const ColumnProfile*> only_in(const TableProfile& table, const TableProfile& other) {
  std::vector<const ColumnProfile*> found;
  for (const ColumnProfile& column : table.columns) {
    if (other.column(lower(column.name)) == nullptr) found.push_back(&column);
  }
  return found;
}

/// The new names, by the old ones.
Tags renames_in(const WatchedNight& night, const TableProfile& before, const WatchMarks& marks) {
  const TableProfile& after = night.profile.table;
  std::vector<const ColumnProfile*> came = only_in(after, before);
  Tags renames;
  for (const ColumnProfile* went : only_in(before, after)) {
    const auto distance = [&](const ColumnProfile* other) {
      const bool has_its_place = other - after.columns.data() == went - before.columns.data();
      return column_distance(*went, *other) + (has_its_place ? 0 : 0.5);
    };
    const auto nearest = std::ranges::min_element(came, {}, distance);
    if (nearest == came.end() || (*nearest)->kind != went->kind || distance(*nearest) > k_distance_of_a_rename ||
        !was_accepted(went->name, night.time, marks))
      continue;
    renames[went->name] = (*nearest)->name;
    came.erase(nearest);
  }
  return renames;
}

void rename_columns(WatchedNight& night, const Tags& renames) {
  const auto rename = [&](std::string& name) {
    if (const auto found = renames.find(name); found != renames.end()) name = found->second;
  };
  Profile& profile = night.profile;
  for (ColumnProfile& column : profile.table.columns) rename(column.name);
  for (auto& [segment, table] : profile.segments) {
    for (ColumnProfile& column : table.columns) rename(column.name);
  }
  for (RuleTally& tally : profile.table.rules) {
    std::ranges::for_each(tally.rule.columns, rename);
    tally.id = tally.rule.id();
  }
  std::ranges::sort(profile.table.rules, {}, &RuleTally::id);
  if (profile.keys) std::ranges::for_each(profile.keys->columns, rename);
  for (Breach& breach : profile.breaches) std::ranges::for_each(breach.columns, rename);
  if (profile.look_back) {
    rename(profile.look_back->time_column);
    rename(profile.look_back->updated_column);
    for (DigestedColumn& column : profile.look_back->columns) rename(column.name);
  }
  night.amend_topics([&](Topic& topic) {
    for (const auto& [old_name, new_name] : renames)
      topic.column = topic.column == lower(old_name) ? lower(new_name) : topic.column;
  });
}

}  // namespace

void follow_renames(std::span<WatchedNight* const> nights, const WatchMarks& marks) {
  const TableProfile* before = nullptr;
  for (std::size_t i = 0; i < nights.size(); ++i) {
    if (nights[i]->profile.table.rows == 0) continue;
    const Tags renames =
        before != nullptr && !nights[i]->faults.empty() ? renames_in(*nights[i], *before, marks) : Tags{};
    for (std::size_t earlier = 0; earlier < i && !renames.empty(); ++earlier) rename_columns(*nights[earlier], renames);
    before = &nights[i]->profile.table;
  }
}

}  // namespace tidemark
