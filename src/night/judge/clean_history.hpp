#pragma once

#include <span>
#include <vector>

#include "logic/strategy/marks.hpp"
#include "night/judge/check_context.hpp"

namespace tidemark {

/// Those that people have set on the series, with the suite's quiet windows.
[[nodiscard]] Marks marks_of(const CheckContext& context, std::optional<SeriesId> series);

/// The input's numbers, after up to `lead` stored ones from `from` on. No mark is applied.
[[nodiscard]] std::vector<Point> points_with_lead(const CheckContext& context, const SeriesInput& input, Timestamp from,
                                                  std::size_t lead);

/// The history that a test's values are judged by. It is cleaned here, once, ahead of every strategy: marks, failed
/// points and the suite's `history` keys are all applied. It moves forward with the candidates.
class CleanHistory {
 public:
  CleanHistory(const CheckContext& context, const Leaf& leaf, const SeriesInput& input);

  /// Takes in what is strictly before `time`, which must not go back.
  void advance_to(Timestamp time);
  /// Notes that one of the input's values has just failed.
  void note_failure(const Finding& finding);

  [[nodiscard]] std::span<const Point> points() const { return std::span{points_}.subspan(begin_); }
  /// One for each of `points`, for a metric that gives a structure.
  [[nodiscard]] std::span<const Node> structures() const {
    return std::span{structures_}.subspan(std::min(begin_, structures_.size()));
  }
  /// The tags of the series that has the point at this time, which `history.tags` may make another than the input.
  [[nodiscard]] const Tags& tags_at(Timestamp time) const;

 private:
  struct Entry {
    StoredPoint point;
    SeriesId series;
  };
  [[nodiscard]] std::vector<StoredPoint> usable(const CheckContext& context, SeriesId series,
                                                std::vector<StoredPoint> points,
                                                std::optional<TimeRange> judged_again) const;
  void load(const CheckContext& context, SeriesId series, TimeRange judged);

  void move_to_level_of(const Point& accepted);

  /// Whether a value that has failed is not to be learnt.
  [[nodiscard]] bool keeps_out(double value, double expected) const;

  const Leaf& leaf_;
  const Zone& zone_;
  const SeriesInput& input_;
  std::vector<Series> sources_;  // Those that `history.tags` picks.
  std::vector<Entry> entries_;
  std::size_t taken_ = 0;
  std::vector<Timestamp> failures_;
  Marks marks_;                            // The baselines of all its series.
  const Detector* outliving_ = nullptr;    // Its only test, if that learns from before a baseline.
  bool is_total_ = false;                  // Of all rows, and judged by such a test, to which a lost half is no shift.
  Timestamp outlived_ = Timestamp::min();  // The baseline to whose level the earlier points are moved.
  std::vector<Point> points_;
  std::vector<Node> structures_;
  std::size_t begin_ = 0;
};

}  // namespace tidemark
