#include "front/report/explain_report.hpp"
#include "logic/model/tags.hpp"
#include "measure/profiler/rule_sql.hpp"

#include <fmt/format.h>

namespace tidemark {
namespace {

constexpr std::size_t k_turns_told = 12;

Names weekday_names(const std::set<int>& weekdays) {
  Names names;
  for (const int weekday : weekdays) names.emplace_back(weekday_name(weekday));
  return names;
}

Node weekdays_node(const std::set<int>& weekdays) {
  const Names names = weekday_names(weekdays);
  return Node::List{names.begin(), names.end()};
}

std::string kind_sentence(const Learnt& learnt) {
  const std::string least = short_number(learnt.least_rows, 9);
  const std::string rows =
      learnt.least_rows == learnt.most_rows ? least : least + " to " + short_number(learnt.most_rows, 9);
  switch (learnt.kind) {
    case TableKind::periodic:
      return "Each period brings rows of its own, lately " + rows + ".";
    case TableKind::snapshot:
      return fmt::format("It lists the same things each night{}, lately in {} rows.",
                         learnt.key.empty() ? "" : ", by " + join(learnt.key, ", "), rows);
    case TableKind::growing:
      return "It grows, lately by " + rows + " rows a period, and is judged by what is added.";
    case TableKind::still:
      return "It seldom changes, and lately has " + rows + " rows.";
  }
  return {};
}

const char* turn_state(const Learnt::Turn& turn) {
  return !turn.nature ? "accepted" : turn.nature == Nature::news ? "news" : "settled";
}

std::string turn_sentence(const Learnt::Turn& turn, const Zone& zone) {
  std::string subject = turn.column.empty() ? "the rows" : turn.column;
  if (turn.is_of_key) subject += " of one key";
  if (!turn.segment.empty()) subject += " in " + format_tags(turn.segment);
  const std::string how = !turn.nature                  ? "someone accepted"
                          : turn.nature == Nature::news ? "was news, in " + turn.signal
                                                        : "settled by itself, in " + turn.signal;
  return fmt::format("Since {} there is a new normal for {}, which {}.", zone.brief(turn.since), subject, how);
}

Node rules_node(const std::vector<StandingRule>& rules) {
  Node::List nodes;
  for (const StandingRule& standing : rules) {
    const Names& columns = standing.rule.columns;
    const std::optional<std::string> metric = metric_of_rule(standing.rule);
    nodes.emplace_back(Node::Map{{"metric", metric ? Node{*metric} : Node{}},
                                 {"columns", Node::List{columns.begin(), columns.end()}},
                                 {"nights", standing.nights},
                                 {"words", standing.rule.words()},
                                 {"broken_share", standing.usual_share}});
  }
  return nodes;
}

Node explained_node(const ExplainedWatch& watch, const Names& sentences) {
  const Learnt& learnt = watch.learnt;
  Node::List changes;
  for (const Learnt::Turn& turn : learnt.turns) {
    changes.emplace_back(Node::Map{{"since", iso_time(turn.since)},
                                   {"state", turn_state(turn)},
                                   {"columns", turn.column.empty() ? Node::List{} : Node::List{turn.column}},
                                   {"segment", tags_to_node(turn.segment)},
                                   {"signal", turn.signal.empty() ? Node{} : Node{turn.signal}}});
  }
  return Node::Map{
      {"dataset", watch.dataset},
      {"name", watch.name},
      {"nights", learnt.nights},
      {"kind", table_kind_name(learnt.kind)},
      {"schedule", Node::Map{{"every", watch.every ? Node{format_duration(watch.every->nominal())} : Node{}},
                             {"no_file", weekdays_node(learnt.weekdays_without_file)},
                             {"no_rows", weekdays_node(learnt.weekdays_without_rows)},
                             {"no_change", weekdays_node(learnt.weekdays_without_change)},
                             {"longest_standstill", learnt.longest_standstill},
                             {"monthly_peak", learnt.peaks_each_month}}},
      {"rules", rules_node(learnt.rules)},
      {"changes", std::move(changes)},
      {"summary", join(sentences, " ")}};
}

}  // namespace

std::string rule_sentence(const StandingRule& standing) {
  return fmt::format("{} in {} of {}.", standing.rule.words(), kept_in_words(standing.usual_share),
                     counted(standing.nights, "night"));
}

Names sentences_of(const ExplainedWatch& watch) {
  const Learnt& learnt = watch.learnt;
  if (learnt.nights == 0) return {"It has learnt nothing yet; tidemark backfill gives it history."};
  Names sentences{
      fmt::format("It has learnt from {}{}.", counted(learnt.nights, "night"),
                  learnt.nights < k_nights_to_learn ? fmt::format(", and needs {}", k_nights_to_learn) : ""),
      kind_sentence(learnt)};
  const auto tell_of = [&](const std::set<int>& weekdays, const char* what) {
    if (!weekdays.empty())
      sentences.push_back(
          fmt::format("{} on {}.", what, weekdays.size() == 7 ? "any day" : join(weekday_names(weekdays), ", ")));
  };
  tell_of(learnt.weekdays_without_file, "No file is expected");
  tell_of(learnt.weekdays_without_rows, "It may have no rows");
  if (learnt.kind != TableKind::still) tell_of(learnt.weekdays_without_change, "It may stand still");
  sentences.push_back(learnt.longest_standstill == 0
                          ? "It has never stood still."
                          : "It has stood still for up to " + counted(learnt.longest_standstill, "period") + ".");
  if (learnt.peaks_each_month) sentences.emplace_back("It is unlike itself at one point of each month, which passes.");
  if (learnt.turns.size() > k_turns_told)
    sentences.push_back(
        fmt::format("--format json has {}.", counted(learnt.turns.size() - k_turns_told, "earlier change")));
  for (const Learnt::Turn& turn : std::span{learnt.turns}.last(std::min(learnt.turns.size(), k_turns_told)))
    sentences.push_back(turn_sentence(turn, watch.zone));
  if (learnt.rules.empty()) return sentences;
  sentences.push_back(fmt::format("It holds each row to {}, which --format json has as metrics.",
                                  counted(learnt.rules.size(), "rule")));
  for (const StandingRule& standing : learnt.rules) {
    if (standing.rule.columns.size() > 1) sentences.push_back(rule_sentence(standing));
  }
  return sentences;
}

Output explain_output(const std::vector<ExplainedWatch>& watches) {
  Node::List nodes;
  Names blocks;
  for (const ExplainedWatch& watch : watches) {
    const Names sentences = sentences_of(watch);
    nodes.push_back(explained_node(watch, sentences));
    std::string& block =
        blocks.emplace_back(printable(watch.dataset + (watch.name == "watch" ? "" : ": " + watch.name)) + "\n");
    for (const std::string& sentence : sentences) block += "  " + printable(sentence) + "\n";
  }
  return {.document = Node::Map{{"watches", std::move(nodes)}},
          .rows = "watches",
          .columns = {"dataset", "name", "kind", "nights", "summary"},
          .text = fixed_text(join(blocks, "\n"))};
}

}  // namespace tidemark
