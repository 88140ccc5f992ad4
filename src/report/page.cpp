#include "report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <kainjow/mustache.hpp>
#include <set>

#include "core/status.hpp"
#include "core/tags.hpp"
#include "report/chart.hpp"
#include "report/markup.hpp"
#include "report/terminal.hpp"

namespace tidemark {
namespace {

namespace mustache = kainjow::mustache;

constexpr std::size_t k_most_reports = 3000;
constexpr std::size_t k_most_columns = 45;
constexpr std::array k_glyphs{"✓", "○", "!", "✕", "?"};
constexpr const char* k_page_template =
#include "page.html.inc"
    ;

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

std::string word_for(std::optional<Status> status) { return status ? status_name(*status) : "unjudged"; }

/// The columns of the grid: days, unless minutes or hours fit.
class GridColumns {
 public:
  GridColumns(std::span<const SeriesReport* const> reports, const Zone& zone) : zone_{zone} {
    std::set<Timestamp> times;
    for (const SeriesReport* report : reports) {
      for (const auto& [time, night] : report->nights) {
        if (night.status) times.insert(time);
      }
    }
    for (const Duration& length :
         {Duration{.fixed = std::chrono::minutes{1}}, Duration{.fixed = std::chrono::hours{1}}, Duration{.days = 1}}) {
      length_ = length;
      starts_.clear();
      for (const Timestamp time : times) starts_.push_back(zone.period_start(time, length));
      starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());
      if (starts_.size() <= k_most_columns && (times.empty() || *times.rbegin() - *times.begin() < 3 * k_day)) break;
    }
    starts_.erase(starts_.begin(),
                  starts_.end() - static_cast<std::ptrdiff_t>(std::min(starts_.size(), k_most_columns)));
  }

  [[nodiscard]] Node::List headings() const {
    Node::List texts;
    for (const Timestamp start : starts_)
      texts.emplace_back(zone_.format(start, length_.days > 0 ? "%b %d" : "%b %d %H:%M"));
    return texts;
  }

  /// Each has the worst failure of its time, or else the last verdict.
  [[nodiscard]] std::string cells(const SeriesReport& report) const {
    std::vector<const JudgedPoint*> worst(starts_.size());
    for (const auto& [time, night] : report.nights) {
      const auto after = static_cast<std::size_t>(std::ranges::upper_bound(starts_, time) - starts_.begin());
      if (after > 0 && night.status &&
          (worst[after - 1] == nullptr || night.status >= worst[after - 1]->status ||
           worst[after - 1]->status < Status::warn))
        worst[after - 1] = &night;
    }
    std::string html;
    for (const JudgedPoint* night : worst) {
      html += night == nullptr
                  ? "<td></td>"
                  : fmt::format(R"(<td class="{}"{}>{}</td>)", word_for(night->status),
                                night->status >= Status::warn ? " title=\"" + xml_text(night->message) + "\"" : "",
                                k_glyphs.at(static_cast<std::size_t>(*night->status)));
    }
    return html;
  }

 private:
  const Zone& zone_;
  Duration length_;
  std::vector<Timestamp> starts_;
};

/// The tags that tell reports apart. Each of their values has a class, so that no text of the user's reaches the CSS.
class TagFilters {
 public:
  explicit TagFilters(std::span<const SeriesReport* const> reports)
      : shared_{reports.empty() ? Tags{} : reports[0]->series.tags} {
    for (const SeriesReport* report : reports) shared_ = common_tags(std::move(shared_), report->series.tags);
    std::size_t count = 0;
    for (const SeriesReport* report : reports) {
      for (const auto& [name, value] : own(*report)) ids_[name].try_emplace(value, "t" + std::to_string(++count));
    }
  }

  [[nodiscard]] const Tags& shared() const { return shared_; }
  [[nodiscard]] Tags own(const SeriesReport& report) const {
    Tags tags = report.series.tags;
    std::erase_if(tags, [&](const auto& tag) { return shared_.contains(tag.first); });
    return tags;
  }
  [[nodiscard]] std::string classes(const SeriesReport& report) const {
    Names names;
    for (const auto& [name, value] : own(report)) names.push_back(ids_.at(name).at(value));
    return join(names, " ");
  }
  [[nodiscard]] Node::List menus() const {
    Node::List all;
    for (const auto& [name, values] : ids_) {
      Node& menu = all.emplace_back(Node::Map{{"name", name}, {"menu", "m" + std::to_string(all.size())}});
      for (const auto& [value, id] : values)
        menu.entry("values").push(Node::Map{{"id", id}, {"text", value.empty() ? "(empty)" : value}});
    }
    return all;
  }

 private:
  Tags shared_;
  std::map<std::string, Tags> ids_;
};

Node card_of(const SeriesReport& report, const Zone& zone) {
  const auto& [time, night] = report.headline ? *report.nights.find(*report.headline) : *report.nights.rbegin();
  Names about{zone.brief(time), report.check.suite,
              report.name.starts_with(report.series.metric) || report.name.empty() ? "" : report.series.metric};
  std::erase(about, "");
  const std::string unjudged = !report.name.empty()         ? "retired"
                               : std::isfinite(night.value) ? short_number(night.value)
                                                            : "";
  return Node::Map{{"message", report.headline ? night.message : unjudged},
                   {"about", join(about, " · ")},
                   {"chart", chart_of(report, zone)},
                   {"details", Node::List{report.examples.begin(), report.examples.end()}}};
}

void add_sections(Node& view, std::span<const SeriesReport* const> reports, const TagFilters& filters,
                  const Zone& zone) {
  const GridColumns columns{reports, zone};
  std::array<Node, 2> cards;  // Those that need attention, and the others.
  Node grid = Node::Map{{"columns", columns.headings()}};
  std::size_t count = 0;
  for (const SeriesReport* report : reports) {
    Node card = card_of(*report, zone);
    Node row = Node::Map{{"id", "c" + std::to_string(++count)},
                         {"status", word_for(report->status())},
                         {"classes", filters.classes(*report)},
                         {"name", report->name.empty() ? report->series.metric : report->name},
                         {"own_tags", format_tags(filters.own(*report))}};
    for (const auto& [key, value] : row.map()) card.entry(key) = value;
    cards.at(report->status() >= Status::warn ? 0 : 1).entry("checks").push(std::move(card));
    row.entry("cells") = columns.cells(*report);
    if (!report->name.empty()) grid.entry("rows").push(std::move(row));
  }
  const auto add = [&](const char* heading, const char* kind, Node& content) {
    if (!content["checks"].is_null() || !content["rows"].is_null())
      view.entry("sections").push(Node::Map{{"heading", heading}, {kind, std::move(content)}});
  };
  const bool has_failures = !cards[0].is_null();
  add("Needs attention", "cards", cards[0]);
  add("Checks by night", "grid", grid);
  add(has_failures ? "The others" : "History", "cards", cards[1]);
}

void add_heading(Node& view, const Page& page, const Tags& shared) {
  std::vector<Status> statuses;
  std::map<std::optional<Status>, std::size_t, std::greater<>> counts;
  Timestamp newest = Timestamp::min();
  std::size_t recovered = 0;
  for (const SeriesReport& report : page.reports) {
    const auto failed_then = [](const auto& night) { return night.second.status >= Status::warn; };
    recovered += report.status() < Status::warn && std::ranges::any_of(report.nights, failed_then) ? 1 : 0;
    ++counts[report.status()];
    if (report.status()) statuses.push_back(*report.status());
    newest = std::max(newest, report.headline.value_or(newest));
  }
  const bool failed = !view["errors"].list().empty();
  view.entry("title") = page.title;
  view.entry("status") = word_for(failed ? Status::error : counts.empty() ? std::nullopt : counts.begin()->first);
  view.entry("summary") = !statuses.empty() ? count_statuses(statuses, false)
                          : failed          ? "could not run"
                                            : "nothing was judged";
  if (recovered > 0) view.entry("recovered") = counted(recovered, "check");
  const Timestamp now = std::chrono::floor<std::chrono::minutes>(clock_now());
  view.entry("when") = fmt::format("{}{}Written {}. Times are in {}.", shared.empty() ? "" : format_tags(shared) + ". ",
                                   statuses.empty() ? "" : "Judged up to " + page.zone.brief(newest) + ". ",
                                   page.zone.brief(now), page.zone.name());
  for (const auto& [status, count] : counts)
    view.entry("statuses").push(Node::Map{{"name", word_for(status)}, {"count", std::to_string(count)}});
}

}  // namespace

std::string render_page(const Page& page, const Node& document) {
  Node view = Node::Map{{"notices", document["notices"]}, {"has_checks", !page.reports.empty()}};
  for (const Node& error : document["errors"].list())
    view.entry("errors").push(error["message"].text() + ". " + error["hint"].text());
  std::vector<const SeriesReport*> reports;
  for (const SeriesReport& report : page.reports) reports.push_back(&report);
  std::ranges::stable_sort(reports, std::greater{}, &SeriesReport::status);
  if (reports.size() > k_most_reports) {
    view.entry("notices").push(fmt::format(
        "only the worst {} of {} are shown; tidemark report takes --tag and --metric", k_most_reports, reports.size()));
    reports.resize(k_most_reports);
  }
  const TagFilters filters{reports};
  view.entry("tags") = filters.menus();
  add_heading(view, page, filters.shared());
  add_sections(view, reports, filters, page.zone);
  return mustache::mustache{k_page_template}.render(as_data(view));
}

}  // namespace tidemark
