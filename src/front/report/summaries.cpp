#include "front/report/summaries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "base/address.hpp"
#include "front/report/terminal.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

Output sentence_output(Node document, const std::string& sentence, Names notices = {}) {
  return {
      .document = std::move(document), .text = fixed_text(printable(sentence) + "\n"), .notices = std::move(notices)};
}

Names rehearsal_lines(const Rehearsal& rehearsal) {
  constexpr std::size_t k_red_nights_shown = 5;
  Names lines{fmt::format("of the {} that it learnt from, {} would have been red", counted(rehearsal.nights, "night"),
                          rehearsal.red.empty() ? "none" : std::to_string(rehearsal.red.size()))};
  if (rehearsal.red.size() > k_red_nights_shown) lines[0] += fmt::format("; the last {} are", k_red_nights_shown);
  for (const std::string& night : std::span{rehearsal.red}.last(std::min(rehearsal.red.size(), k_red_nights_shown)))
    lines.push_back("  " + night);
  return lines;
}

}  // namespace

Output init_output(const Initialised& result, const std::string& file) {
  Output output{
      .document = Node::Map{{"suite", result.suite}}, .text = fixed_text(result.suite), .notices = result.notices};
  const std::optional<Rehearsal>& rehearsal = result.rehearsal;
  const Names outcome = rehearsal ? rehearsal_lines(*rehearsal) : Names{};
  if (rehearsal) {
    output.document.entry("nights") = rehearsal->nights;
    output.document.entry("red_nights") = rehearsal->red.size();
  }
  if (file.empty()) {
    std::ranges::copy(outcome, std::back_inserter(output.notices));
    return output;
  }
  output.document.entry("file") = file;
  std::string text =
      printable(rehearsal ? "wrote " + file : "wrote " + file + "; run it with: tidemark verify " + file) + "\n";
  for (const std::string& line : outcome) text += printable(line) + "\n";
  if (rehearsal)
    text += printable(fmt::format("next: tidemark backfill {0} && tidemark verify {0} --at {1}", file,
                                  replace_all(rehearsal->newest, " ", "T"))) +
            "\n";
  output.text = fixed_text(text);
  return output;
}

Output lint_output(const std::vector<LintedFile>& files) {
  Node::List warnings;
  std::string text;
  for (const LintedFile& file : files) {
    for (const Error& warning : file.warnings) {
      warnings.push_back(error_node(warning));
      text += error_text(warning, "warning");
    }
    text += printable(fmt::format("{}: {}, no mistakes", file.path, file.content)) + "\n";
  }
  return {.document = Node::Map{{"warnings", warnings}},
          .rows = "warnings",
          .columns = {"file", "line", "message", "hint"},
          .text = fixed_text(text)};
}

Output backfill_output(const BackfillResult& result, bool dry_run) {
  Node document = Node::Map{{"periods", result.periods.size()},
                            {"series", result.series},
                            {"points", result.points},
                            {"undefined", result.undefined}};
  std::string sentence =
      fmt::format("{} {} of {} in {}", dry_run ? "would store" : "stored", counted(result.points, "point"),
                  counted(result.series, "series"), counted(result.periods.size(), "period"));
  if (!result.periods.empty()) {
    document.entry("from") = iso_time(result.periods.front());
    document.entry("to") = iso_time(result.periods.back());
    sentence += fmt::format(", from {} to {}", result.zone.brief(result.periods.front()),
                            result.zone.brief(result.periods.back()));
  }
  if (result.undefined > 0)
    sentence += fmt::format("; {} had no value", short_number(static_cast<double>(result.undefined)));
  Output output = sentence_output(document, sentence, result.notices);
  output.errors = result.errors;
  return output;
}

Output record_output(const Recorded& recorded) {
  return sentence_output(Node::Map{{"points", recorded.points}, {"series", recorded.series}},
                         fmt::format("recorded {} of {} in {}", counted(recorded.points, "point"),
                                     counted(recorded.series, "series"), without_secrets(recorded.repository)),
                         recorded.notices);
}

Output marks_output(const MarkResult& result, bool cleared) {
  Node::List nodes;
  std::vector<Names> rows;
  for (const auto& [series, mark] : result.marks) {
    nodes.emplace_back(Node::Map{{"time", iso_time(mark.time)},
                                 {"metric", series.metric},
                                 {"tags", tags_to_node(series.tags)},
                                 {"mark", mark_name(mark.kind)},
                                 {"by", mark.by.empty() ? Node{} : Node{mark.by}},
                                 {"note", mark.note.empty() ? Node{} : Node{mark.note}}});
    rows.push_back({result.zone.brief(mark.time), format_series(series), mark_name(mark.kind)});
  }
  return {.document = Node::Map{{"marks", nodes}},
          .rows = "marks",
          .columns = {"time", "metric", "mark"},
          .text = fixed_text(format_table({"time", "series", cleared ? "cleared" : "marked"}, rows))};
}

Output rollup_output(const RollupResult& result, const Zone& zone) {
  Output output{.rows = "datasets",
                .columns = {"name", "table", "periods", "skipped", "rows", "points", "from", "to"},
                .notices = result.notices};
  std::string text;
  for (const RollupResult::Dataset& dataset : result.datasets) {
    const std::optional<TimeRange>& starts = dataset.starts;
    output.document.entry("datasets")
        .push(Node::Map{{"name", dataset.name},
                        {"table", dataset.table},
                        {"periods", dataset.periods},
                        {"skipped", dataset.skipped},
                        {"rows", dataset.rows},
                        {"points", dataset.points},
                        {"from", starts ? Node{iso_time(starts->from)} : Node{}},
                        {"to", starts ? Node{iso_time(starts->to)} : Node{}}});
    std::string line = dataset.name + ": no new period";
    if (starts) {
      line = fmt::format("{}: {} to {}, in {} from {}", dataset.name, counted(dataset.rows, "row"), dataset.table,
                         counted(dataset.periods, "period"), zone.brief(starts->from));
    }
    if (dataset.points > 0) line += "; recorded " + counted(dataset.points, "point");
    if (dataset.skipped > 0)
      line += fmt::format("; skipped {} done before, which --redo replaces", counted(dataset.skipped, "period"));
    text += printable(line) + "\n";
  }
  output.text = fixed_text(text);
  if (result.error) output.errors.push_back(*result.error);
  return output;
}

Output counts_output(const std::string& lead, const Counts& counts) {
  return sentence_output(
      Node::Map{{"series", counts.series},
                {"points", counts.points},
                {"verdicts", counts.verdicts},
                {"records", counts.records}},
      fmt::format("{} {} of {}, {} and {}", lead, counted(counts.points, "point"), counted(counts.series, "series"),
                  counted(counts.verdicts, "verdict"), counted(counts.records, "other record")));
}

Output page_output(Page page, const std::string& file, Names notices) {
  Output output = sentence_output(
      Node::Map{{"charts", page.overview.reports.size()}},
      fmt::format("the page{} has {}", file.empty() ? "" : " " + file, counted(page.overview.reports.size(), "chart")),
      std::move(notices));
  output.page = std::make_shared<Page>(std::move(page));
  return output;
}

}  // namespace tidemark
