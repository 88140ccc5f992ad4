#include "logic/strategy/registry.hpp"

#include "base/call.hpp"
#include "logic/model/bounds.hpp"

namespace tidemark {

const std::vector<StrategyInfo>& strategy_catalog() {
  static const std::vector<StrategyInfo> k_strategies{
      {"auto",
       "learns seasons, growth and noise; needs no thresholds",
       {"sensitivity", "direction", "holidays", "counter"},
       make_auto},
      {"simple_threshold", "fixed bounds", {"lower_bound", "upper_bound"}, make_simple_threshold},
      {"batch_normal",
       "so many standard deviations around the mean",
       {"lower_deviation_factor", "upper_deviation_factor", "include_interval"},
       make_batch_normal},
      {"online_normal",
       "the same around a running mean",
       {"lower_deviation_factor", "upper_deviation_factor", "ignore_start_percentage", "ignore_anomalies"},
       make_online_normal},
      {"absolute_change",
       "bounds on the difference from the previous value",
       {"max_rate_decrease", "max_rate_increase", "order"},
       make_absolute_change},
      {"relative_rate_of_change",
       "bounds on the ratio to an earlier value",
       {"max_rate_decrease", "max_rate_increase", "order"},
       make_relative_rate_of_change},
      {"holt_winters", "a forecast with a trend and a season of so many points", {"period"}, make_holt_winters},
      {"change_point", "lasting shifts of the level", {"min_size", "threshold", "direction"}, make_change_point},
  };
  return k_strategies;
}

NamedStrategy parse_strategy(const Setting& setting, const Zone& zone, const Calendar& holidays) {
  const Node mapping = setting.node().is_map() ? setting.node() : call_as_mapping(setting);
  const Setting parameters = setting.with(mapping);
  const std::string type = lower(parameters["type"].text());
  Names types;
  for (const StrategyInfo& info : strategy_catalog()) {
    types.push_back(info.type);
    if (info.type != type) continue;
    Names keys = info.parameters;
    keys.emplace_back("type");
    parameters.allow_only(keys);
    return {type, info.make({parameters, zone, holidays})};
  }
  parameters["type"].fail("unknown strategy " + excerpt(type), suggest(type, types));
}

double StrategySpec::limit(const char* key, double fallback, double open) const {
  if (!parameters[key].given()) return fallback;
  return parameters[key].node().is_null() ? open : parameters[key].number();
}

Direction StrategySpec::direction() const {
  if (!parameters["direction"].given()) return Direction::both;
  const std::string word = parameters["direction"].choice({"both", "up", "down"});
  if (word == "both") return Direction::both;
  return word == "up" ? Direction::up : Direction::down;
}

std::string describe(const Judgement& judgement, double value) {
  const Comparison words = compare_in_words(value, judgement.lower, judgement.upper);
  if (!judgement.note.empty()) return words.value + ", " + judgement.note;
  return words.value + ", expected " + words.range + (judgement.when.empty() ? "" : " " + judgement.when);
}

void Anomalies::add(std::size_t index, Judgement judgement) {
  if (judgement.outcome != Outcome::too_little_history) ++judged;
  if (judgement.outcome == Outcome::anomalous) found.emplace_back(index, std::move(judgement));
}

Anomalies Detector::find(Points series, std::size_t begin, std::size_t end, SeriesKind /*kind*/) const {
  Anomalies anomalies;
  for (const Verdict& verdict : detect(series, begin, end)) anomalies.add(begin++, {verdict});
  return anomalies;
}

std::unique_ptr<Replay> Detector::replay(SeriesKind /*kind*/) const {
  class Afresh final : public Replay {
   public:
    explicit Afresh(const Detector& detector) : detector_{detector} {}
    Judgement judge(Points history, Point candidate) override { return detector_.judge(history, candidate); }

   private:
    const Detector& detector_;
  };
  return std::make_unique<Afresh>(*this);
}

Judgement Detector::judge(Points history, Point candidate) const {
  history = history.last(std::min(history.size(), memory()));
  std::vector<Point> series{history.begin(), history.end()};
  series.push_back(candidate);
  return {detect(series, history.size(), series.size()).at(0)};
}

}  // namespace tidemark
