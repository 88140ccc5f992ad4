// Finds lasting shifts of a series' level, by splitting it where the two sides differ most.

#include <fmt/core.h>

#include <numeric>

#include "core/bounds.hpp"
#include "strategy/detector.hpp"
#include "strategy/robust.hpp"

namespace tidemark {
namespace {

struct Shift {
  std::size_t at;  ///< The first point on the new level.
  double before;
  double after;
  double least;  ///< The smallest shift that would have been found there.
};

class ChangePoint final : public Detector {
 public:
  explicit ChangePoint(const StrategySpec& spec) : zone_{spec.zone} {
    if (const Setting size = spec.parameters["min_size"]; size.given()) min_size_ = size.count(2, 100'000);
    if (const Setting threshold = spec.parameters["threshold"]; threshold.given())
      threshold_ = threshold.number_in(1, k_infinity);
  }

  [[nodiscard]] std::vector<Verdict> detect(Points series, std::size_t begin, std::size_t end) const override {
    if (series.size() <= min_points()) return std::vector<Verdict>(end - begin);
    std::vector<Verdict> verdicts(end - begin, {.outcome = Outcome::normal});
    for (const Shift& shift : find_shifts(series)) {
      if (shift.at >= begin && shift.at < end) verdicts[shift.at - begin] = verdict_of(shift);
    }
    return verdicts;
  }

  /// Fails on the night on which a shift first becomes clear, which is some nights after it began.
  [[nodiscard]] Judgement judge(Points history, Point candidate) const override {
    if (history.size() < min_points()) return {};
    history = history.last(std::min(history.size(), std::max<std::size_t>(1000, 10 * min_size_)));
    std::vector<Point> series{history.begin(), history.end()};
    series.push_back(candidate);
    const std::vector<Shift> shifts = find_shifts(series);
    if (shifts.empty()) return {{.outcome = Outcome::normal}, "", "no shift of the level"};
    for (std::size_t back = 0; back < min_size_; ++back) {  // Near the threshold, a shift can come and go.
      const std::vector<Shift> known = find_shifts(history.first(history.size() - back));
      if (!known.empty() && known.back().at + min_size_ > shifts.back().at)
        return {{.outcome = Outcome::normal}, "", "no new shift of the level"};
    }
    return {verdict_of(shifts.back()), "", words(series, shifts.back())};
  }

  [[nodiscard]] std::size_t min_points() const override { return std::max<std::size_t>(2 * min_size_, 10) - 1; }

 private:
  static Verdict verdict_of(const Shift& shift) {
    return {Outcome::anomalous, shift.before - shift.least, shift.before + shift.least, shift.before};
  }

  [[nodiscard]] std::string words(Points series, const Shift& shift) const {
    const double change = shift.after - shift.before;
    const std::string share = shift.before == 0 ? "" : fmt::format(", {:+.1f}%", 100 * change / std::abs(shift.before));
    return fmt::format("the level shifted on {} from {} to {} ({}{}{})", zone_.brief(series[shift.at].time),
                       short_number(shift.before), short_number(shift.after), change > 0 ? "+" : "",
                       short_number(change, 3), share);
  }

  /// Replaces excursions that are too short to be a level.
  [[nodiscard]] Values without_spikes(const Values& values, double noise) const {
    const std::size_t reach = std::min<std::size_t>(min_size_ - 1, 10);
    Values result = values;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t first = std::min(i - std::min(i, reach), values.size() - (2 * reach + 1));
      const auto start = values.begin() + static_cast<std::ptrdiff_t>(first);
      const double local = median({start, start + static_cast<std::ptrdiff_t>(2 * reach + 1)});
      if (std::abs(values[i] - local) > 3 * noise) result[i] = local;
    }
    return result;
  }

  [[nodiscard]] std::vector<Shift> find_shifts(Points series) const {
    if (series.size() < 2 * min_size_) return {};
    Values values;
    for (const Point& point : series) values.push_back(point.value - series[0].value);
    double noise = noise_between_neighbours(values);
    // A series that seldom moves at all has noise all the same, unless its only moves are the shifts.
    if (noise == 0)
      noise = std::transform_reduce(values.begin() + 1, values.end(), values.begin(), 0.0, std::plus{},
                                    [](double a, double b) { return std::abs(a - b); }) /
              static_cast<double>(values.size());
    noise = std::max(noise, 1e-12 * std::abs(series[0].value));
    const Values cleaned = without_spikes(values, noise);
    Values totals(values.size() + 1);
    std::partial_sum(cleaned.begin(), cleaned.end(), totals.begin() + 1);
    const auto mean = [&](std::size_t from, std::size_t to) {
      return (totals[to] - totals[from]) / static_cast<double>(to - from);
    };
    const auto least = [&](std::size_t from, std::size_t at, std::size_t to) {
      return threshold_ * noise * std::sqrt(1 / static_cast<double>(at - from) + 1 / static_cast<double>(to - at));
    };
    const auto strength = [&](std::size_t from, std::size_t at, std::size_t to) {
      return std::abs(mean(at, to) - mean(from, at)) / least(from, at, to);
    };

    std::vector<std::size_t> cuts{0, values.size()};
    for (std::vector<std::pair<std::size_t, std::size_t>> open{{0, values.size()}}; !open.empty();) {
      const auto [from, to] = open.back();
      open.pop_back();
      std::size_t best = 0;
      for (std::size_t at = from + min_size_; at + min_size_ <= to; ++at) {
        if (strength(from, at, to) > (best == 0 ? 1 : strength(from, best, to))) best = at;
      }
      if (best == 0) continue;
      cuts.push_back(best);
      open.insert(open.end(), {{from, best}, {best, to}});
    }
    std::ranges::sort(cuts);
    std::vector<Shift> shifts;
    for (std::size_t i = 1, from = 0; i + 1 < cuts.size(); ++i) {
      if (!(strength(from, cuts[i], cuts[i + 1]) > 1)) continue;  // An early cut between two later ones.
      shifts.push_back({cuts[i], series[0].value + mean(from, cuts[i]), series[0].value + mean(cuts[i], cuts[i + 1]),
                        least(from, cuts[i], cuts[i + 1])});
      from = cuts[i];
    }
    return shifts;
  }

  Zone zone_;
  std::size_t min_size_ = 3;
  double threshold_ = 5;
};

}  // namespace

DetectorPtr make_change_point(const StrategySpec& spec) { return std::make_shared<ChangePoint>(spec); }

}  // namespace tidemark
