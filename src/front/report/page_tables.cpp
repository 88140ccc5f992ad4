#include "front/report/page_tables.hpp"

#include <algorithm>

#include "front/report/explain_report.hpp"
#include "front/report/page_parts.hpp"

namespace tidemark {
namespace {

struct TableRow {
  std::string name{};
  std::optional<Status> status{};
  std::string owner{};
  std::string anchor{};
  std::string trouble{};
  std::size_t rank = SIZE_MAX;  ///< Of its most urgent incident. Causes come before what follows from them.
};

void add_troubles(std::map<std::string, TableRow>& rows, const std::vector<ShownIncident>& incidents) {
  std::size_t rank = 0;
  for (const ShownIncident& incident : incidents) {
    const auto note = [&](const std::string& table, const std::string& trouble) {
      const auto row = rows.find(table);
      if (row == rows.end() || !row->second.trouble.empty()) return;
      row->second.trouble = trouble;
      row->second.anchor = "incident-" + incident.view.incident.id;
      row->second.rank = rank++;
    };
    if (incident.view.resolved) continue;
    note(incident.own_dataset(), incident.view.summary());
    for (const ShownIncident::Follower& follower : incident.followers)
      note(follower.dataset, "follows from " + incident.dataset() + ": " + follower.summary);
  }
}

}  // namespace

Node tables_view(const Overview& overview) {
  std::map<std::string, TableRow> rows;
  for (const SeriesReport& report : overview.reports) {
    if (!report.series.tags.contains(k_table_tag) || report.name.empty() || report.is_detail) continue;
    const std::string& name = report.series.tags.at(k_table_tag);
    TableRow& row = rows[name];
    if (row.name.empty() || report.status() > row.status)
      row = {name, report.status(), report.owner, series_anchor(report.check, report.series)};
  }
  if (rows.size() < 2) return {};
  for (const WatchReport& watch : overview.watches) {
    const auto table = watch.series.tags.find(k_table_tag);
    if (table != watch.series.tags.end() && rows.contains(table->second) && !watch.nights.empty() &&
        rows[table->second].status < Status::warn)
      rows[table->second].anchor = watch_anchor(watch);
  }
  add_troubles(rows, overview.incidents);

  std::vector<TableRow> ordered;
  ordered.reserve(rows.size());
  for (auto& [name, row] : rows) ordered.push_back(std::move(row));
  std::ranges::stable_sort(ordered, [](const TableRow& a, const TableRow& b) {
    return a.rank != b.rank       ? a.rank < b.rank
           : a.status != b.status ? a.status > b.status
                                  : naturally_before(a.name, b.name);
  });
  Node view;
  for (const auto& [name, status, owner, anchor, trouble, rank] : ordered) {
    const Node row = Node::Map{
        {"name", name},       {"status", status_word(status)},
        {"owner", owner},     {"anchor", anchor},
        {"trouble", trouble}, {"filters", filter_attributes({status, owner, {{k_table_tag, name}}, trouble})}};
    view.entry(status >= Status::warn ? "broken" : "sound").entry("rows").push(row);
  }
  return view;
}

Node lessons_view(const Overview& overview) {
  Node view;
  for (const ExplainedWatch& watch : overview.lessons) {
    Names sentences = sentences_of(watch);
    for (const StandingRule& standing : watch.learnt.rules) {
      if (standing.rule.columns.size() == 1) sentences.push_back(rule_sentence(standing));
    }
    const std::string name = watch.dataset + (watch.name == "watch" ? "" : ": " + watch.name);
    view.entry("rows").push(Node::Map{
        {"name", name},
        {"counts",
         counted(watch.learnt.rules.size(), "rule") + ", " + counted(watch.learnt.turns.size(), "lasting change")},
        {"filters", filter_attributes({Status::pass, "", {{k_table_tag, watch.dataset}}, join(sentences, " ")})},
        {"sentences", Node::List{sentences.begin(), sentences.end()}}});
  }
  return view;
}

}  // namespace tidemark
