#include "logic/rule/drift_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/digest_key.hpp"

namespace tidemark {
namespace {

constexpr double k_default_threshold = 0.1;
constexpr std::size_t k_named_moves = 3;

/// The share of rows at each value, averaged over some runs.
template <class Value>
using Shares = std::map<Value, double>;
using Category = std::optional<std::string>;  // Nothing stands for all the values too rare to be listed.
using Runs = std::vector<const Node*>;

bool is_numeric(const Node& distribution) { return distribution.find("steps") != nullptr; }

Shares<double> number_shares(const Runs& runs) {
  Shares<double> shares;
  for (const Node* run : runs) {
    for (const Node& step : (*run)["steps"].list())
      shares[step.list().at(0).number()] +=
          step.list().at(1).number() / (*run)["count"].number() / static_cast<double>(runs.size());
  }
  return shares;
}

Shares<Category> category_shares(const Runs& runs) {
  Shares<Category> shares{{std::nullopt, 1}};
  for (const Node* run : runs) {
    for (const auto& [value, count] : (*run)["values"].map()) {
      const double share = count.number() / (*run)["count"].number() / static_cast<double>(runs.size());
      shares[value] += share;
      shares[std::nullopt] -= share;
    }
  }
  return shares;
}

struct Move {
  std::string what;
  double before = 0;
  double after = 0;
  bool is_cell = false;
  [[nodiscard]] double size() const { return std::abs(after - before); }
};

struct Distance {
  double value = 0;
  double chance = 0;  ///< What sampling alone may bring about, times the root of the number of rows.
  std::vector<Move> moves{};
};

template <class Value>
std::map<Value, std::pair<double, double>> side_by_side(const Shares<Value>& before, const Shares<Value>& after) {
  std::map<Value, std::pair<double, double>> both;
  for (const auto& [value, share] : before) both[value].first = share;
  for (const auto& [value, share] : after) both[value].second = share;
  return both;
}

Distance between_categories(const Runs& earlier, const Node& current) {
  const Shares<Category> before = category_shares(earlier);
  const Shares<Category> after = category_shares({&current});
  // A value that one side does not list may hide among its rare ones. Where there can be such, only common ones count.
  const double rare = std::max(before.at(std::nullopt), after.at(std::nullopt)) > 1e-9 ? 0.001 : 0;
  Distance distance;
  Move others{"rarer values"};
  for (const auto& [value, shares] : side_by_side(before, after)) {
    if (value && std::max(shares.first, shares.second) >= rare) {
      distance.moves.push_back({*value, shares.first, shares.second, true});
    } else {
      others = {others.what, others.before + shares.first, others.after + shares.second};
    }
  }
  distance.moves.push_back(others);
  for (const Move& move : distance.moves) {
    distance.value += move.size() / 2;
    distance.chance += std::sqrt(std::max(0.0, move.before * (1 - move.before)) / (2 * std::numbers::pi));
  }
  distance.chance += 1.5;  // The sum is the mean of the distance; this covers its spread.
  return distance;
}

Distance between_numbers(const Runs& earlier, const Node& current) {
  const auto both = side_by_side(number_shares(earlier), number_shares({&current}));
  Distance distance{.chance = 1.95};  // Kolmogorov's bound at 1 in 1,000.
  Move upto;
  Move widest;
  double split = 0;
  for (const auto& [value, shares] : both) {
    if (both.size() <= 20) distance.moves.push_back({short_number(value), shares.first, shares.second, true});
    upto = {"", upto.before + shares.first, upto.after + shares.second};
    if (upto.size() <= widest.size()) continue;
    widest = upto;
    split = value;
  }
  distance.value = widest.size();
  if (distance.moves.empty())
    distance.moves.push_back({"values above " + short_number(split), 1 - widest.before, 1 - widest.after, true});
  return distance;
}

Distance between(const Runs& earlier, const Node& current) {
  return is_numeric(current) ? between_numbers(earlier, current) : between_categories(earlier, current);
}

/// How far an ordinary run lies from the others: high enough to cover weekends, but not the odd incident.
double usual_distance(const Runs& runs) {
  if (runs.size() < 3) return 0;
  std::vector<double> distances;
  for (const Node* run : runs) {
    Runs others = runs;
    std::erase(others, run);
    distances.push_back(between(others, *run).value);
  }
  std::ranges::sort(distances);
  return distances[(distances.size() - 1) * 5 / 6];
}

Message subject_of(const Move& move, bool is_number, const std::set<std::string>& shared) {
  constexpr const char* k_unnamed = "one value";
  if (!move.is_cell) return move.what;
  if (is_number) return Message::quoting(move.what, "some values");
  if (DigestKey::is_digest(move.what)) return k_unnamed;
  return (shared.contains(move.what) ? Message::naming : Message::quoting)(excerpt(move.what), k_unnamed);
}

}  // namespace

DriftRule::Drift DriftRule::compare(std::span<const Node> earlier, const Node& current,
                                    const std::set<std::string>& shared) const {
  Runs runs;
  double earlier_rows = 0;
  for (const Node& run : earlier) {
    if (is_numeric(run) != is_numeric(current)) continue;
    runs.push_back(&run);
    earlier_rows += run["count"].number();
  }
  if (runs.empty())
    return {1, 0,
            is_numeric(current) ? "the column held text, and now numbers" : "the column held numbers, and now text"};
  if (!is_numeric(current) && category_shares({&current}).at(std::nullopt) > 0.5) {
    return {1, 0, "most rows have values too rare to be compared; drift is for categories and numbers"};
  }
  Distance distance = between(runs, current);
  const double chance = distance.chance * std::sqrt(1 / current["count"].number() + 1 / earlier_rows);
  const double limit =
      std::max(chance, threshold ? *threshold : std::max(k_default_threshold, 1.5 * usual_distance(runs)));
  std::ranges::stable_sort(distance.moves, std::greater{}, &Move::size);
  Message moved;
  for (const Move& move : std::span{distance.moves}.first(std::min(distance.moves.size(), k_named_moves))) {
    if (move.size() < 0.005) break;
    moved += (moved.empty() ? "" : ", ") + subject_of(move, is_numeric(current), shared) +
             fmt::format(" went from {:.1f}% to {:.1f}%", 100 * std::abs(move.before), 100 * std::abs(move.after));
  }
  // However few the rows, a column that has nothing in common with its past has drifted.
  return {std::min(distance.value, 1.0), std::min(limit, std::max(0.95, threshold.value_or(0))), moved};
}

}  // namespace tidemark
