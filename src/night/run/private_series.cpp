#include "night/run/private_series.hpp"

#include <algorithm>

#include "history/ledger/incidents.hpp"
#include "logic/model/personal.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {
namespace {

/// Each series' tags as they are now, by those that it had.
using Renamed = std::map<Tags, Tags>;

Tags with_pseudonyms(Tags tags, const Names& by, const Suite& suite) {
  for (const std::string& column : by) tags[column] = suite.pseudonyms.of(column, tags[column]);
  return tags;
}

Tags with_hidden_key(const Tags& tags, const Names& key, const Suite& suite) {
  const auto has_private_cell = [&](const std::string& column) {
    return !is_hidden_key(tags.at(column)) && is_private(column, tags.at(column));
  };
  if (std::ranges::none_of(key, has_private_cell)) return tags;
  Names labels;
  for (const std::string& column : key) labels.push_back(tags.at(column));
  return merged(suite.tags, hidden_key_tags(key, key_id(labels), suite.pseudonyms.key()));
}

void rename_series_of(const Check& check, const Suite& suite, Ledger& ledger, Renamed& renamed) {
  const Names& by = check.segment_columns();
  const Names key = check.key_columns();
  if (by.empty() && key.empty()) return;
  for (const Series& series :
       ledger.rows().find_series(check.has_many_metrics() ? nullptr : &check.metric(), suite.tags)) {
    if (series.metric.empty() || series.tags == suite.tags) continue;
    const Tags tags = is_segment(series.tags, suite.tags, by)    ? with_pseudonyms(series.tags, by, suite)
                      : is_segment(series.tags, suite.tags, key) ? with_hidden_key(series.tags, key, suite)
                                                                 : series.tags;
    if (tags != series.tags && ledger.move_rows(series.id, ledger.add_series(Metric::named(series.metric), tags)))
      renamed[series.tags] = tags;
  }
}

}  // namespace

void rename_private_series(const Suite& suite, Ledger& ledger) {
  Renamed renamed;
  for (const Check& check : suite.checks) rename_series_of(check, suite, ledger, renamed);
  const std::optional<SeriesId> run = ledger.run_series(suite.tags);
  if (renamed.empty() || !run) return;
  amend_failures(ledger, *run, suite.name, [&](Failure& failure) {
    const auto now = renamed.find(failure.id.tags);
    if (now == renamed.end()) return;
    failure.id.tags = now->second;
    for (auto& [column, cell] : failure.segment) cell = now->second.at(column);
  });
}

}  // namespace tidemark
