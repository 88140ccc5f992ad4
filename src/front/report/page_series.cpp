#include "front/report/page_series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "front/report/chart.hpp"
#include "front/report/markup.hpp"
#include "front/report/page_grid.hpp"
#include "logic/model/status.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_reports = 3000;
/// In a card's table, beside those to which the grid links.
constexpr std::size_t k_most_listed_nights = 60;

/// The nights of one series, or of all that a check has.
struct Firing {
  const SeriesReport* worst = nullptr;
  std::set<Timestamp> fired{};
  std::set<Timestamp> judged{};
  std::size_t series = 0;
  std::size_t series_fired = 0;

  void add(const SeriesReport& report) {
    if (worst == nullptr || report.status() > worst->status()) worst = &report;
    bool has_fired = false;
    for (const auto& [time, night] : report.nights) {
      if (!night.status || night.status == Status::learning || night.status == Status::error) continue;
      judged.insert(time);
      if (is_failure(*night.status)) fired.insert(time);
      has_fired = has_fired || is_failure(*night.status);
    }
    ++series;
    series_fired += has_fired ? 1 : 0;
  }

  [[nodiscard]] std::string words() const {
    return fmt::format("fired {} of {}{}", short_number(static_cast<double>(fired.size())),
                       counted(judged.size(), "night"),
                       series > 1 && series_fired > 0 ? fmt::format(", in {} of {} series", series_fired, series) : "");
  }
};

Firing firing_of(const SeriesReport& report) {
  Firing firing;
  firing.add(report);
  return firing;
}

std::string table_of_report(const SeriesReport& report) {
  return report.series.tags.contains(k_table_tag) ? report.series.tags.at(k_table_tag) : report.check.suite;
}

/// One for each check of each table, the one that fired most often first.
std::vector<Firing> ranked_checks(const std::vector<SeriesReport>& reports) {
  std::map<std::pair<CheckId, std::string>, Firing> checks;
  for (const SeriesReport& report : reports) checks[{report.check, table_of_report(report)}].add(report);
  std::vector<Firing> ranked;
  ranked.reserve(checks.size());
  for (auto& [check, firing] : checks) ranked.push_back(std::move(firing));
  std::ranges::stable_sort(ranked, std::greater{}, [](const Firing& one) {
    return std::pair{one.fired.size(), one.worst->status()};
  });
  return ranked;
}

const std::string& title_of(const SeriesReport& report) {
  return report.name.empty() ? report.series.metric : report.name;
}

GridPeriods::Statuses statuses_of(const SeriesReport& report) {
  GridPeriods::Statuses statuses;
  for (const auto& [time, night] : report.nights) statuses.emplace_hint(statuses.end(), time, night.status);
  return statuses;
}

/// A watch's signals have verdicts only on the nights when they are out, and a grid of their own.
bool is_in_grid(const SeriesReport& report) { return !report.name.empty() && !report.is_of_watch; }

std::string night_row(const SeriesReport& report, Timestamp time, const JudgedPoint& night, const Zone& zone) {
  const bool has_band = std::isfinite(night.lower) || std::isfinite(night.upper);
  Comparison words = compare_in_words(night.value, night.lower, night.upper);
  if (const AgeWords age = age_words_for(report)) {
    const auto bound = [&](double seconds) { return std::isfinite(seconds) ? age(seconds) : "any"; };
    words.value = bound(night.value);
    words.range = bound(night.lower) + " to " + bound(night.upper);
  }
  const bool is_red = night.status >= Status::warn;
  const std::string cells =
      fmt::format("<th>{}<td><b>{}</b><td>{}<td>{}", zone.brief(time), night.status ? status_name(*night.status) : "",
                  std::isfinite(night.value) ? words.value : "", has_band ? words.range : "");
  Names notes{is_red ? night.message : "", night.marks.empty() ? "" : "marked " + join(night.marks, ", ")};
  std::erase(notes, "");
  if (notes.empty()) return fmt::format(R"(<tbody class="{}"><tr>{})", status_word(night.status), cells);
  // A link leads straight here, past the card's heading.
  const std::string whose = fmt::format("{} [{}]{}", title_of(report), format_tags(report.series.tags),
                                        report.owner.empty() ? "" : " · owner " + report.owner);
  return fmt::format(
      R"(<tbody class="{}" id="{}" tabindex="-1"><tr>{}<tr><td colspan="4">{}<small class="whose">{}</small>)",
      status_word(night.status), night_anchor(series_anchor(report.check, report.series), time), cells,
      xml_text(join(notes, "; ")), xml_text(replace_all(whose, " []", "")));
}

/// The newest first.
std::string night_rows(const SeriesReport& report, const GridPeriods& periods, const Zone& zone) {
  std::set<std::optional<Timestamp>> linked{report.headline};
  for (const std::optional<Timestamp>& time : periods.speakers(statuses_of(report))) linked.insert(time);
  std::string html;
  std::size_t newer = 0;
  std::size_t newer_red = 0;
  // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile std::views::reverse.
  for (auto night = report.nights.rbegin(); night != report.nights.rend(); ++night) {
    const bool is_red = night->second.status >= Status::warn;
    const bool is_recent = ++newer <= k_most_listed_nights;
    const bool is_wanted = is_red && (++newer_red <= k_most_listed_nights || linked.contains(night->first));
    if (is_recent || is_wanted) html += night_row(report, night->first, night->second, zone);
  }
  return html;
}

std::string card_message(const SeriesReport& report, const JudgedPoint& night) {
  if (report.is_detail && night.message.empty()) return "the watch found nothing wrong with it";
  if (report.headline) return night.message;
  if (report.is_removed) return "its suite no longer has this check";
  if (!report.name.empty()) return "retired";
  return std::isfinite(night.value) ? short_number(night.value) : "";
}

void fill_card(Node& card, const SeriesReport& report, const GridPeriods& periods, const Page& page) {
  const Zone& zone = page.overview.zone;
  const auto& [time, night] = report.headline ? *report.nights.find(*report.headline) : *report.nights.rbegin();
  Names about{page.is_backtest ? firing_of(report).words() + ", at its worst on " + zone.brief(time) : zone.brief(time),
              report.check.suite, contains(title_of(report), report.series.metric) ? "" : report.series.metric,
              report.owner.empty() ? "" : "owner " + report.owner};
  std::erase(about, "");
  card.entry("message") = card_message(report, night);
  card.entry("about") = join(about, " · ");
  card.entry("chart") = chart_of(report, zone);
  card.entry("examples") = Node::List{report.examples.begin(), report.examples.end()};
  card.entry("nights") = night_rows(report, periods, zone);
}

}  // namespace

PageSeries::PageSeries(const Page& page) : page_{page} {
  struct Ranked {
    const SeriesReport* report;
    std::pair<std::size_t, std::optional<Status>> badness;
    std::string name;
  };
  std::vector<Ranked> all;
  for (const SeriesReport& report : page.overview.reports) {
    shared_ = all.empty() ? report.series.tags : common_tags(std::move(shared_), report.series.tags);
    all.push_back(
        {&report,
         {page.is_backtest ? firing_of(report).fired.size() : 0, report.status()},
         join({report.check.suite, title_of(report), report.series.metric, format_tags(report.series.tags)}, "\t")});
  }
  std::ranges::stable_sort(all, [](const Ranked& a, const Ranked& b) {
    return a.badness != b.badness ? a.badness > b.badness : naturally_before(a.name, b.name);
  });
  all.resize(std::min(all.size(), k_most_reports));
  for (const Ranked& one : all) {
    shown_.push_back(one.report);
    by_anchor_[series_anchor(one.report->check, one.report->series)] = one.report;
  }
}

Tags PageSeries::own_tags(Tags tags) const {
  std::erase_if(tags, [&](const auto& tag) { return shared_.contains(tag.first); });
  return tags;
}

const SeriesReport* PageSeries::find(const Failure& failure) const {
  const auto found = by_anchor_.find(series_anchor(failure.id.check, {failure.id.metric, failure.id.tags}));
  return found != by_anchor_.end() ? found->second : nullptr;
}

Node PageSeries::heading_of(const SeriesReport& report) const {
  const Tags tags = own_tags(report.series.tags);
  const bool is_signal = report.is_of_watch && !report.series.metric.starts_with("watch");
  return Node::Map{{"anchor", series_anchor(report.check, report.series)},
                   {"status", status_word(report.status())},
                   {"filters", filter_attributes({report.status(), report.owner, tags,
                                                  join({report.check.suite, report.name, report.series.metric}, " ")})},
                   {"name", is_signal ? report.name + ": " + report.series.metric : title_of(report)},
                   {"own_tags", format_tags(tags)}};
}

std::vector<Status> PageSeries::ranked_statuses() const {
  std::vector<Status> statuses;
  for (const Firing& check : ranked_checks(page_.overview.reports)) {
    if (const std::optional<Status> status = check.worst->status()) statuses.push_back(*status);
  }
  return statuses;
}

void PageSeries::add_to(Node& view) const {
  std::set<Timestamp> times;
  for (const SeriesReport* report : shown_) {
    for (const auto& [time, night] : report->nights) {
      if (night.status && is_in_grid(*report)) times.insert(time);
    }
  }
  const GridPeriods periods{times, page_.overview};
  for (const Firing& check : page_.is_backtest ? ranked_checks(page_.overview.reports) : std::vector<Firing>{}) {
    Node heading = heading_of(*check.worst);
    heading.entry("name") = title_of(*check.worst);
    if (check.series > 1)
      heading.entry("own_tags") = shared_.contains(k_table_tag) ? "" : table_of_report(*check.worst);
    heading.entry("firing") = check.words();
    view.entry("ranking").entry("rows").push(heading);
  }
  Node::List rows;
  for (const SeriesReport* report : shown_) {
    Node heading = heading_of(*report);

    if (is_in_grid(*report)) {
      const TimeRange life{report->nights.begin()->first,
                           report->headline ? Timestamp::max() : report->nights.rbegin()->first};
      rows.emplace_back(heading).entry("cells") = periods.cells(statuses_of(*report), heading["anchor"].text(), life);
    }
    fill_card(heading, *report, periods, page_);
    view.entry(report->status() >= Status::warn ? "failing" : "others").entry("cards").push(std::move(heading));
  }
  if (!rows.empty())
    view.entry("grid") = Node::Map{
        {"periods", periods.headings()}, {"period_count", std::to_string(periods.size())}, {"rows", std::move(rows)}};
}

}  // namespace tidemark
