#include "front/report/page.hpp"

#include <fmt/core.h>
#include <kainjow/mustache.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "front/report/incident_words.hpp"
#include "front/report/markup.hpp"
#include "front/report/page_parts.hpp"
#include "front/report/page_series.hpp"
#include "front/report/page_tables.hpp"
#include "front/report/page_watch.hpp"
#include "front/report/terminal.hpp"
#include "logic/model/status.hpp"

namespace tidemark {
namespace {

namespace mustache = kainjow::mustache;

constexpr std::size_t k_most_page_incidents = 200;
constexpr std::size_t k_most_checks_linked = 6;

// A constant for each file of web/, such as k_page_html, and k_page_js_digest, by which the page allows no other
// script.
#include "page_files.inc"

mustache::data as_data(const Node& node) {
  if (node.is_text()) return markup_safe(node.text());
  if (node.is_flag()) return node.flag();
  mustache::data data{node.is_map() ? mustache::data::type::object : mustache::data::type::list};
  if (node.is_map()) {
    for (const auto& [key, value] : node.map()) data.set(key, as_data(value));
  } else {
    for (const Node& item : node.list()) data.push_back(as_data(item));
  }
  return data;
}

void add_incident_checks(Node& card, const IncidentView& view, const PageSeries& series) {
  std::vector<const Failure*> failures{&view.lead()};
  for (const Failure& failure : view.incident.failures) {
    if (&failure != failures[0]) failures.push_back(&failure);
  }
  card.entry("examples") = Node::List{};
  for (const Failure* failure : std::span{failures}.first(std::min(failures.size(), k_most_checks_linked))) {
    const SeriesReport* report = series.find(*failure);
    const std::string segment = format_tags(failure->segment);
    card.entry("checks").push(
        Node::Map{{"target", report != nullptr ? Node{series_anchor(report->check, report->series)} : Node{false}},
                  {"check", failure->name + (segment.empty() ? "" : " [" + segment + "]")}});
    if (report != nullptr && !view.resolved && card["examples"].list().empty())
      card.entry("examples") = Node::List{report->examples.begin(), report->examples.end()};
  }
  if (failures.size() > k_most_checks_linked)
    card.entry("more") = std::to_string(failures.size() - k_most_checks_linked);
}

Node incident_card(const ShownIncident& incident, const PageSeries& series) {
  const IncidentView& view = incident.view;
  const Status status = view.resolved ? Status::pass : view.incident.status();
  Names words{view.incident.id,   state_name(view.state), view.suite(),
              incident.dataset(), place_of(view),         view.summary()};
  for (const Failure& failure : view.incident.failures) words.push_back(failure.name);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  Node card = Node::Map{
      {"id", view.incident.id},
      {"state", state_name(view.state)},
      {"filters", filter_attributes({status, view.owner(), series.own_tags(merged(incident.tags, view.segment())),
                                     join(words, " ")})},
      {"place", incident.own_dataset() + ": " + place_of(view)},
      {"summary", view.summary()},
      {"about", fmt::format("{} · {} · {} · incident {}", status_name(view.incident.status()), standing_of(incident),
                            view.suite(), view.incident.id)},
      {"notes", Node::List{}}};
  for (const std::string& note : {view.lead().description, spread_of(incident), acknowledgement_of(incident)}) {
    if (!note.empty()) card.entry("notes").push(std::string{trim(note)});
  }
  for (const ShownIncident::Follower& follower : incident.followers)
    card.entry("notes").push(follower.dataset + ": " + follower.summary);
  for (const NextStep& step : incident.steps)
    card.entry("step").push(Node::Map{{"occasion", step.occasion}, {"command", step.command}});
  add_incident_checks(card, view, series);
  return card;
}

void add_incidents(Node& view, const std::vector<ShownIncident>& incidents, const PageSeries& series) {
  for (const ShownIncident& incident : std::span{incidents}.first(std::min(incidents.size(), k_most_page_incidents)))
    view.entry(incident.view.resolved ? "resolved" : "open").entry("incidents").push(incident_card(incident, series));
  if (incidents.size() > k_most_page_incidents) {
    view.entry("notices").push(fmt::format("only the first {} of {} incidents are shown; tidemark incidents lists all",
                                           k_most_page_incidents, incidents.size()));
  }
}

Node::List natural_choices(const std::set<std::string>& values) {
  Names sorted{values.begin(), values.end()};
  std::ranges::stable_sort(sorted, naturally_before);
  Node::List choices;
  for (const std::string& value : sorted)
    choices.emplace_back(Node::Map{{"value", value}, {"text", value.empty() ? "(none)" : value}});
  return choices;
}

void add_menus(Node& view, const Overview& overview, const PageSeries& series) {
  std::set<std::string> owners;
  std::map<std::string, std::set<std::string>> tags;
  for (const SeriesReport* report : series.shown()) {
    if (!report->name.empty()) owners.insert(report->owner);
    for (const auto& [name, value] : series.own_tags(report->series.tags)) tags[name].insert(value);
  }
  for (const ShownIncident& incident : overview.incidents) owners.insert(incident.view.owner());
  if (owners.size() > 1) view.entry("owners") = Node::Map{{"choices", natural_choices(owners)}};
  for (const auto& [name, values] : tags)
    view.entry("tags").push(Node::Map{{"tag", name}, {"choices", natural_choices(values)}});
}

std::string summary_words(const Page& page, const std::vector<Status>& statuses, bool has_errors) {
  if (statuses.empty()) return has_errors ? "could not run" : "nothing was judged";
  if (!page.is_backtest) return count_statuses(statuses, false);
  const auto fired = std::ranges::count_if(statuses, is_failure);
  const auto errors = std::ranges::count(statuses, Status::error);
  return fmt::format("{} of {} fired{}", fired, counted(statuses.size(), "check"),
                     errors > 0 ? fmt::format(", {} could not be evaluated", errors) : "");
}

void add_heading(Node& view, const Page& page, const PageSeries& series) {
  const Tags& shared = series.shared_tags();
  const Zone& zone = page.overview.zone;
  std::vector<Status> statuses;
  std::map<std::optional<Status>, std::size_t, std::greater<>> counts;
  Timestamp newest = Timestamp::min();
  for (const SeriesReport& report : page.overview.reports) {
    counts[report.status()] += report.is_detail ? 0 : 1;
    if (report.status() && !report.is_detail) statuses.push_back(*report.status());
    for (const auto& [time, night] : report.nights) {
      if (night.status && report.headline) newest = std::max(newest, time);
    }
  }
  if (page.is_backtest) statuses = series.ranked_statuses();
  const bool has_errors = !view["errors"].list().empty();
  view.entry("title") = page.title;
  view.entry("status") = status_word(has_errors       ? Status::error
                                     : counts.empty() ? std::nullopt
                                                      : counts.begin()->first);
  view.entry("summary") = summary_words(page, statuses, has_errors);
  const Timestamp now = std::chrono::floor<std::chrono::minutes>(clock_now());
  view.entry("when") =
      fmt::format("{}{}Written {}. Times are in {}.", shared.empty() ? "" : format_tags(shared) + ". ",
                  statuses.empty() ? "" : "Judged up to " + zone.brief(newest) + ". ", zone.brief(now), zone.name());
  // A watch's columns and resolved incidents pass also where no series does.
  if (!page.overview.watches.empty() || !page.overview.incidents.empty()) counts.try_emplace(Status::pass);
  for (const auto& [status, count] : counts)
    view.entry("statuses")
        .push(Node::Map{{"word", status_word(status)}, {"count", count > 0 ? std::to_string(count) : ""}});
}

}  // namespace

std::string render_page(const Page& page, const Node& document) {
  const Overview& overview = page.overview;
  Node view = Node::Map{{"notices", document["notices"]}, {"has_checks", !overview.reports.empty()}};
  for (const Node& error : document["errors"].list())
    view.entry("errors").push(error["message"].text() + ". " + error["hint"].text());
  const PageSeries series{page};
  if (series.shown().size() < overview.reports.size()) {
    view.entry("notices").push(
        fmt::format("only the worst {} of {} are shown; tidemark report takes --tag and --metric",
                    series.shown().size(), overview.reports.size()));
  }
  add_heading(view, page, series);
  view.entry("tables") = tables_view(overview);
  view.entry("lessons") = lessons_view(overview);
  add_menus(view, overview, series);
  add_incidents(view, overview.incidents, series);
  series.add_to(view);
  std::vector<const WatchReport*> watches;
  for (const WatchReport& watch : overview.watches) {
    if (!watch.nights.empty()) watches.push_back(&watch);
  }
  std::stable_partition(watches.begin(), watches.end(), [](const WatchReport* watch) {
    return std::ranges::any_of(watch->columns, [](const ColumnReport& column) {
      return column.nights.rbegin()->second.status >= Status::warn;
    });
  });
  for (const WatchReport* watch : watches)
    view.entry("watches").push(watch_view(*watch, overview, series.own_tags(watch->series.tags), page.is_backtest));

  mustache::data data = as_data(view);
  data.set("style", k_page_css);
  data.set("script", k_page_js);
  data.set("script_digest", k_page_js_digest);
  for (const auto& [name, text] :
       {std::pair{"grid_table", k_page_grid_html}, {"card", k_page_card_html}, {"incident", k_page_incident_html}})
    data.set(name, mustache::partial{[part = text] { return std::string{part}; }});
  return mustache::mustache{k_page_html}.render(data);
}

std::string render_profile_page(const Node& view) {
  mustache::data data = as_data(view);
  data.set("style", k_page_css);
  return mustache::mustache{k_profile_html}.render(data);
}

}  // namespace tidemark
