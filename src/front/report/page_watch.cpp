#include "front/report/page_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "front/report/page_grid.hpp"
#include "logic/model/status.hpp"

namespace tidemark {
namespace {

Status column_status(const ColumnReport& column, bool is_backtest) {
  const auto status = [](const auto& night) { return night.second.status; };
  const Status worst = status(*std::ranges::max_element(column.nights, {}, status));
  return is_backtest && worst >= Status::warn ? worst : status(*column.nights.rbegin());
}

GridPeriods::Statuses statuses_of(const WatchReport& watch, const ColumnReport& column) {
  GridPeriods::Statuses statuses;
  for (const auto& [time, status] : watch.nights) {
    // An error is told once, in the row of the rows.
    if (time >= column.first && status != Status::error) statuses[time] = status;
  }
  for (const auto& [time, verdict] : column.nights) {
    if (is_failure(verdict.status) || !verdict.messages.empty()) statuses[time] = verdict.status;
  }
  return statuses;
}

Node night_view(const std::string& anchor, Timestamp time, const ColumnVerdict& verdict, const Zone& zone) {
  Node night = Node::Map{{"night_anchor", night_anchor(anchor, time)},
                         {"night_status", status_word(verdict.status)},
                         {"date", zone.brief(time)},
                         {"messages", Node::List{verdict.messages.begin(), verdict.messages.end()}}};
  for (const auto& [what, usual, came] : verdict.compared)
    night.entry("comparison").entry("facts").push(Node::Map{{"what", what}, {"usual", usual}, {"came", came}});
  return night;
}

}  // namespace

Node watch_view(const WatchReport& watch, const Overview& overview, const Tags& own_tags, bool is_backtest) {
  std::set<Timestamp> times;
  for (const auto& [time, status] : watch.nights) times.insert(time);
  const GridPeriods periods{times, overview};
  const std::string table =
      watch.series.tags.contains(k_table_tag) ? watch.series.tags.at(k_table_tag) : watch.check.suite;
  const std::string whose = table + (watch.owner.empty() ? "" : " · owner " + watch.owner);
  Node::List rows;
  for (const ColumnReport& column : watch.columns) {
    const std::string anchor = column_anchor(watch, column);
    const Status status = column_status(column, is_backtest);
    const std::string name = column.name.empty() ? "(the rows)" : column.name;
    Node& row = rows.emplace_back(Node::Map{
        {"anchor", anchor},
        {"status", status_word(status)},
        {"filters",
         filter_attributes({status, watch.owner, own_tags, join({watch.check.suite, watch.name, name}, " ")})},
        {"name", name},
        {"own_tags", ""},
        {"whose", whose},
        {"is_open", status >= Status::warn},
        {"cells", periods.cells(statuses_of(watch, column), anchor, {.from = column.first})}});
    // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile std::views::reverse.
    for (auto night = column.nights.rbegin(); night != column.nights.rend(); ++night)
      row.entry("column_nights").push(night_view(anchor, night->first, night->second, overview.zone));
  }
  const std::string tags = format_tags(own_tags);
  return Node::Map{
      {"heading", fmt::format("{} of {}{}: columns by night", watch.name == "watch" ? "The watch" : watch.name,
                              watch.check.suite, tags.empty() ? "" : " [" + tags + "]")},
      {"watch_anchor", watch_anchor(watch)},
      {"periods", periods.headings()},
      {"period_count", std::to_string(periods.size())},
      {"rows", std::move(rows)}};
}

}  // namespace tidemark
