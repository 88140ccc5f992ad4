#include "logic/watch/past/look_back.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tidemark {
namespace {

/// All that is older is one cohort.
constexpr int k_oldest_bound = 4096;

constexpr unsigned k_lane_bits = 12;
constexpr int k_lanes = 4;
// Of the 0 to 3 that a row adds to a lane.
constexpr double k_lane_mean = 1.5;
constexpr double k_lane_variance = 1.25;
/// Rows that came or went move the lanes too, but by this many times their due only twice in a million.
constexpr double k_beyond_chance = 8;

/// The mean square of how far the lanes have moved, but for what `added` rows bring on average.
double squared_move(CellDigest before, CellDigest after, double added) {
  constexpr CellDigest k_lane = CellDigest{1} << k_lane_bits;
  CellDigest move = after - before - static_cast<CellDigest>(std::llround(k_lane_mean * added)) * (k_digest_lanes / 3);
  double sum = 0;
  for (int lane = 0; lane < k_lanes; ++lane) {
    // A lane that fell has borrowed from the next.
    move += k_lane / 2;
    sum += std::pow(static_cast<double>(move % k_lane) - static_cast<double>(k_lane) / 2, 2);
    move >>= k_lane_bits;
  }
  return sum / k_lanes;
}

std::int64_t first_of(const Cohort& cohort, std::int64_t night) {
  return cohort.oldest == k_any_age ? -std::int64_t{k_any_age} : night - cohort.oldest;
}

/// Nothing unless those periods are whole cohorts.
std::optional<Cohort> sum_of(DatedLookBack from, std::int64_t first, std::int64_t last) {
  const std::vector<Cohort>& cohorts = from.seen->cohorts;
  Cohort sum{.digests = std::vector<CellDigest>(from.seen->columns.size())};
  for (auto cohort = std::ranges::find(cohorts, from.night - last, &Cohort::youngest); cohort != cohorts.end();
       ++cohort) {
    sum.rows += cohort->rows;
    for (std::size_t i = 0; i < cohort->digests.size(); ++i) sum.digests.at(i) += cohort->digests[i];
    if (first_of(*cohort, from.night) == first) return sum;
  }
  return std::nullopt;
}

std::optional<std::size_t> place_of(const LookBack& seen, const std::string& column) {
  const auto found = std::ranges::find(seen.columns, column, &DigestedColumn::name);
  return found != seen.columns.end() ? std::optional{static_cast<std::size_t>(found - seen.columns.begin())}
                                     : std::nullopt;
}

/// Those that are younger than `night` and than any stretch.
double rows_after(DatedLookBack from, std::int64_t night) {
  double rows = from.seen->later_rows;
  for (const Cohort& cohort : from.seen->cohorts) rows += from.night - cohort.youngest > night ? cohort.rows : 0;
  return rows;
}

}  // namespace

double LookBack::typical_rows() const {
  std::vector<double> rows;
  for (const Cohort& cohort : cohorts) {
    if (cohort.youngest == cohort.oldest && cohort.rows > 0) rows.push_back(cohort.rows);
  }
  std::ranges::sort(rows);
  return rows.empty() ? 1 : rows[rows.size() / 2];
}

std::vector<Cohort> cohorts_of(std::int64_t night, int youngest, int reach) {
  std::vector<Cohort> cohorts;
  for (int age = youngest; age < k_oldest_bound; ++age) {
    const std::int64_t length = age < k_single_periods ? 1 : std::bit_floor(static_cast<unsigned>(age)) / 2;
    if ((night - age) % length != 0) continue;
    cohorts.push_back({youngest, age});
    if (age >= reach) return cohorts;
    youngest = age + 1;
  }
  cohorts.push_back({youngest, k_any_age});
  return cohorts;
}

Restatement::Restatement(DatedLookBack before, DatedLookBack after) : before_{before}, after_{after} {
  for (const Cohort& cohort : after.seen->cohorts) {
    const std::int64_t first = first_of(cohort, after.night);
    const std::int64_t last = after.night - cohort.youngest;
    if (std::optional<Cohort> then = sum_of(before, first, last))
      stretches_.push_back({first, last, std::move(*then), sum_of(after, first, last).value()});
  }
}

template <class Amount>
Movements Restatement::counted(const Amount& amount) const {
  Movements found;
  for (const Stretch& stretch : stretches_) {
    const double rows = std::max(0.0, amount(stretch));
    found.push_back({stretch.first, stretch.last, rows, rows, stretch.before.rows});
  }
  return found;
}

bool Restatement::is_shedding(const Stretch& stretch) const {
  const std::int64_t oldest = after_.night - after_.seen->oldest_age;
  return oldest > before_.night - before_.seen->oldest_age && stretch.first <= oldest;
}

Movements Restatement::gained() const {
  return counted([](const Stretch& one) { return one.after.rows - one.before.rows; });
}

Movements Restatement::lost() const {
  return counted([&](const Stretch& one) { return is_shedding(one) ? 0 : one.before.rows - one.after.rows; });
}

Movements Restatement::shed() const {
  return counted([&](const Stretch& one) { return is_shedding(one) ? one.before.rows - one.after.rows : 0; });
}

Movements Restatement::changed(const std::string& column) const {
  const std::optional<std::size_t> then = place_of(*before_.seen, column);
  const std::optional<std::size_t> now = place_of(*after_.seen, column);
  if (!then || !now || before_.seen->columns[*then].method != after_.seen->columns[*now].method) return {};
  Movements found;
  for (const auto& [first, last, before, after] : stretches_) {
    const double added = after.rows - before.rows;
    const double move = squared_move(before.digests[*then], after.digests[*now], added);
    const double kept = std::min(before.rows, after.rows);
    const double rows = move > 0 ? std::min(kept, std::max(1.0, move / (2 * k_lane_variance))) : 0;
    const bool is_sure = move > k_beyond_chance * k_lane_variance * std::abs(added);
    found.push_back({first, last, is_sure ? rows : 0, rows, before.rows});
  }
  return found;
}

bool Restatement::is_void() const {
  const auto is_same = [](const Stretch& one) {
    const auto agree = [](CellDigest a, CellDigest b) { return (a - b) % k_digest_modulus == 0; };
    return one.before.rows == one.after.rows && std::ranges::equal(one.before.digests, one.after.digests, agree);
  };
  const std::int64_t last = stretches_.empty() ? before_.night : stretches_[0].last;
  return before_.seen->later_rows > 0 && rows_after(before_, last) == rows_after(after_, last) &&
         std::ranges::all_of(stretches_, is_same);
}

}  // namespace tidemark
