#include "front/report/profile_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "front/report/page.hpp"
#include "front/report/terminal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_values_in_text = 3;

std::string percent(double share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : short_number(std::round(1000 * share) / 10) + "%";
}

/// Those that the sample has more than once, or all of a few.
Node::List frequent_nodes(const ColumnProfile& column) {
  Node::List nodes;
  for (const Frequent& value : column.values) {
    if (value.text) nodes.emplace_back(Node::Map{{"value", *value.text}, {"share", value.count / column.cells}});
  }
  return nodes;
}

/// From nothing to the fullest bin.
std::string bars_of(const std::vector<double>& counts) {
  constexpr std::array k_bars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string bars;
  for (const double count : counts)
    bars += k_bars.at(static_cast<std::size_t>(std::ceil(8 * count / std::ranges::max(counts))));
  return bars;
}

class ColumnView {
 public:
  ColumnView(const ColumnPortrait& column, const Profiled& profiled)
      : column_{column},
        profile_{column.profile},
        zone_{profiled.zone},
        empty_{profiled.portrait.rows > 0 ? 1 - profile_.filled / profiled.portrait.rows : k_no_value} {}

  [[nodiscard]] Node node() const {
    Node node = Node::Map{{"name", profile_.name},
                          {"kind", kind_name(profile_.kind)},
                          {"empty", empty_},
                          {"distinct", column_.distinct.value_or(k_no_value)},
                          {"min", {}},
                          {"max", {}},
                          {"quantiles", Node::Map{}},
                          {"frequent", frequent_nodes(profile_)},
                          {"histogram", Node::List{}}};
    for (const auto& [position, value] : quantiles()) node.entry("quantiles").entry(position) = value_node(value);
    if (!column_.spread) return node;
    const auto& [least, most, counts] = *column_.spread;
    node.entry("min") = value_node(least);
    node.entry("max") = value_node(most);
    const auto edge = [&, least = least, most = most, bins = counts.size()](std::size_t bin) {
      return value_node(std::lerp(least, most, static_cast<double>(bin) / static_cast<double>(bins)));
    };
    for (std::size_t bin = 0; bin < counts.size(); ++bin)
      node.entry("histogram").push(Node::Map{{"from", edge(bin)}, {"to", edge(bin + 1)}, {"rows", counts[bin]}});
    return node;
  }

  /// For people.
  [[nodiscard]] Node words(std::size_t most_values) const {
    Names middle;
    for (const auto& [position, value] : quantiles()) middle.push_back(value_text(value));
    Node words = Node::Map{
        {"name", profile_.name},
        {"kind", kind_name(profile_.kind)},
        {"empty", std::isnan(empty_) ? "" : percent(empty_)},
        {"distinct", column_.distinct ? short_number(*column_.distinct, 15) : ""},
        {"range", column_.spread ? value_text(column_.spread->least) + " to " + value_text(column_.spread->most) : ""},
        {"quantiles", join(middle, " · ")},
        {"has_range", column_.spread.has_value()},
        {"positions", is_time() ? "median" : "10%, 50%, 90%"},
        {"frequent", Node::List{}},
        {"bins", Node::List{}}};
    for (const Node& value : frequent_nodes(profile_)) {
      if (words["frequent"].list().size() < most_values)
        words.entry("frequent").push(Node::Map{{"value", value["value"]}, {"share", percent(value["share"].number())}});
    }
    for (const double count : bins())
      words.entry("bins").push(
          Node::Map{{"rows", short_number(count, 15)},
                    {"height", fmt::format("{}", std::ceil(100 * count / std::ranges::max(bins())))}});
    return words;
  }

  /// For text, the most frequent values stand in for bins.
  [[nodiscard]] std::vector<double> bins() const {
    if (column_.spread) return column_.spread->counts;
    std::vector<double> counts;
    for (const Frequent& value : profile_.values) {
      if (value.text) counts.push_back(value.count);
    }
    return counts;
  }

 private:
  [[nodiscard]] bool is_time() const { return profile_.kind == Kind::time; }
  [[nodiscard]] Node value_node(double value) const {
    return is_time() ? Node{iso_time(from_millis(value))} : Node{value};
  }
  [[nodiscard]] std::string value_text(double value) const {
    return is_time() ? zone_.brief(from_millis(value)) : short_number(value);
  }

  [[nodiscard]] std::vector<std::pair<std::string, double>> quantiles() const {
    if (is_time() && profile_.times) return {{"0.5", 1000 * profile_.times->median}};
    if (profile_.kind != Kind::number || !profile_.numbers) return {};
    const Quantiles& at = profile_.numbers->quantiles;
    return {{"0.1", at.low}, {"0.5", at.median}, {"0.9", at.high}};
  }

  const ColumnPortrait& column_;
  const ColumnProfile& profile_;
  const Zone& zone_;
  double empty_;
};

std::string summary_of(const Portrait& portrait) {
  std::string size =
      counted(static_cast<std::size_t>(portrait.rows), "row") + ", " + counted(portrait.columns.size(), "column");
  if (portrait.sampled >= portrait.rows) return size;
  return size + "; quantiles and frequent values are of a sample of " +
         counted(static_cast<std::size_t>(portrait.sampled), "row");
}

/// Up to three lines for each column, so that it fits a terminal.
std::string profile_text(const Profiled& profiled) {
  std::vector<Names> rows;
  for (const ColumnPortrait& column : profiled.portrait.columns) {
    const ColumnView view{column, profiled};
    const Node words = view.words(k_values_in_text);
    Names frequent;
    for (const Node& value : words["frequent"].list())
      frequent.push_back(excerpt(value["value"].text()) + " " + value["share"].text());
    Names lines{words["range"].text(), words["quantiles"].text(), join(frequent, ", ")};
    if (!lines[1].empty()) lines[1].insert(0, words["positions"].text() + ": ");
    std::erase(lines, "");
    rows.push_back({words["name"].text(), words["kind"].text(), words["empty"].text(), words["distinct"].text(),
                    bars_of(view.bins()), lines.empty() ? "" : lines[0]});
    for (std::size_t line = 1; line < lines.size(); ++line) rows.push_back({"", "", "", "", "", lines[line]});
  }
  return format_table({"column", "kind", "empty", "distinct", "histogram", "values"}, rows) + "\n" +
         printable(profiled.name) + ": " + summary_of(profiled.portrait) + "\n";
}

}  // namespace

Output profile_output(const Profiled& profiled) {
  const Portrait& portrait = profiled.portrait;
  Node::List columns;
  Node view = Node::Map{{"title", profiled.name},
                        {"summary", summary_of(portrait)},
                        {"notices", Node::List{profiled.notices.begin(), profiled.notices.end()}}};
  for (const ColumnPortrait& column : portrait.columns) {
    columns.push_back(ColumnView{column, profiled}.node());
    view.entry("columns").push(ColumnView{column, profiled}.words(SIZE_MAX));
  }
  return {.document = Node::Map{{"rows", portrait.rows}, {"sampled", portrait.sampled}, {"columns", columns}},
          .rows = "columns",
          .columns = {"name", "kind", "empty", "distinct", "min", "max"},
          .text = fixed_text(profile_text(profiled)),
          .notices = profiled.notices,
          .own_page = [view] { return render_profile_page(view); }};
}

}  // namespace tidemark
