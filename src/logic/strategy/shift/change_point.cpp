// The strategy that tells of each lasting shift of the level once.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "logic/model/bounds.hpp"
#include "logic/strategy/shift/shifts.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_points_judged_by = 500;

class ChangePoint final : public Detector {
 public:
  explicit ChangePoint(const StrategySpec& spec) : zone_{spec.zone}, direction_{spec.direction()} {
    if (const Setting size = spec.parameters["min_size"]; size.given()) rule_.min_size = size.count(2, 100'000);
    if (const Setting threshold = spec.parameters["threshold"]; threshold.given())
      rule_.threshold = threshold.number_in(1, k_infinity);
  }

  [[nodiscard]] std::vector<Verdict> detect(Points series, std::size_t begin, std::size_t end) const override {
    if (series.size() <= min_points()) return std::vector<Verdict>(end - begin);
    std::vector<Verdict> verdicts(end - begin, {.outcome = Outcome::normal});
    for (const auto& [at, judgement] : find(series, begin, end, SeriesKind::gauge).found)
      verdicts[at - begin] = judgement.verdict();
    return verdicts;
  }

  [[nodiscard]] Anomalies find(Points series, std::size_t begin, std::size_t end, SeriesKind /*kind*/) const override {
    if (series.size() <= min_points()) return {};
    Anomalies anomalies{.judged = end - begin};
    for (const Shift& shift : find_shifts(series, rule_)) {
      if (shift.at >= begin && shift.at < end && is_watched(direction_, shift.after > shift.before))
        anomalies.found.emplace_back(shift.at, judgement_of(series, shift));
    }
    return anomalies;
  }

  /// Fails on the night on which a shift first becomes clear, which is some nights after it began.
  [[nodiscard]] Judgement judge(Points history, Point candidate) const override {
    if (history.size() < min_points()) return {};
    std::vector<Point> points{history.end() - static_cast<std::ptrdiff_t>(std::min(history.size(), 2 * window())),
                              history.end()};
    points.push_back(candidate);
    const std::vector<Shift> shifts = shifts_as_seen_from_the_end(points);
    if (shifts.empty()) return {{.outcome = Outcome::normal}, "", "no shift of the level"};
    const Shift& shift = shifts.back();
    const std::size_t level_start = shifts.size() > 1 ? shifts[shifts.size() - 2].at : 0;
    if (!is_watched(direction_, shift.after > shift.before) || was_told(points, shift, level_start))
      return {{.outcome = Outcome::normal}, "", "no new shift of the level"};
    return judgement_of(points, shift);
  }

  [[nodiscard]] std::size_t min_points() const override { return std::max<std::size_t>(2 * rule_.min_size, 10) - 1; }

 private:
  [[nodiscard]] std::size_t window() const { return std::max(k_points_judged_by, 10 * rule_.min_size); }

  [[nodiscard]] std::vector<Shift> shifts_as_seen_from_the_end(Points points) const {
    const std::size_t skipped = points.size() - std::min(points.size(), window());
    std::vector<Shift> shifts = find_shifts(points.subspan(skipped), rule_);
    for (Shift& shift : shifts) shift.at += skipped;
    return shifts;
  }

  /// Whether an earlier run saw this shift. Near the threshold a shift comes and goes, and its date moves, so it is
  /// known by its direction and by the level that it leads to.
  [[nodiscard]] bool was_told(Points points, const Shift& shift, std::size_t level_start) const {
    const double size = shift.after - shift.before;
    const auto is_the_same = [&](const Shift& seen) {
      const bool is_alike = (seen.after - seen.before) / size > 0 && (seen.after - shift.before) / size > 0.5;
      return seen.at + rule_.min_size > shift.at ? (seen.after - seen.before) / size > 0
                                                 : is_alike && seen.at > level_start;
    };
    for (std::size_t end = points.size() - 1; end > std::max(shift.at, min_points()); --end) {
      if (std::ranges::any_of(shifts_as_seen_from_the_end(points.first(end)), is_the_same)) return true;
    }
    return false;
  }

  [[nodiscard]] Judgement judgement_of(Points series, const Shift& shift) const {
    const double change = shift.after - shift.before;
    const std::string share = shift.before == 0 ? "" : fmt::format(", {:+.1f}%", 100 * change / std::abs(shift.before));
    Judgement judgement{{Outcome::anomalous, shift.before - shift.least, shift.before + shift.least, shift.before}};
    if (direction_ == Direction::up) judgement.lower = -k_infinity;
    if (direction_ == Direction::down) judgement.upper = k_infinity;
    judgement.began = series[shift.at].time;
    judgement.level = shift.after;
    judgement.note = fmt::format("the level shifted on {} from {} to {} ({}{}{})", zone_.brief(*judgement.began),
                                 short_number(shift.before), short_number(shift.after), change > 0 ? "+" : "",
                                 short_number(change, 3), share);
    return judgement;
  }

  Zone zone_;
  Direction direction_;
  ShiftRule rule_;
};

}  // namespace

DetectorPtr make_change_point(const StrategySpec& spec) { return std::make_shared<ChangePoint>(spec); }

}  // namespace tidemark
