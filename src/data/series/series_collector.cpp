#include "data/series/series_collector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_series = 1'000'000;
constexpr std::size_t k_most_points = 50'000'000;
constexpr std::size_t k_times_to_tell_a_split = 5;

/// The tags that have a value of their own for each time, as a commit has, where no series has a second point.
Names tags_that_split_every_row(const std::vector<SeriesData>& all) {
  if (std::ranges::any_of(all, [](const SeriesData& series) { return series.points.size() > 1; })) return {};
  std::set<Timestamp> times;
  std::map<std::string_view, std::set<std::string_view>> values;
  for (const SeriesData& series : all) {
    times.insert(series.points[0].time);
    for (const auto& [tag, value] : series.tags) values[tag].insert(value);
  }
  Names tags;
  for (const auto& [tag, seen] : values) {
    if (times.size() >= k_times_to_tell_a_split && seen.size() >= times.size()) tags.push_back(excerpt(tag));
  }
  return tags;
}

}  // namespace

SeriesData* SeriesCollector::series(const Metric& metric, const Tags& tags, const std::optional<Metric>& picked) {
  if (picked && metric.key() != picked->key()) return nullptr;
  if (series_.size() > k_most_series)
    throw Error{{},
                "there are more than the limit of 1,000,000 series",
                "every other column is a tag; leave out those that differ in each row"};
  return &series_.try_emplace({metric.key(), tags}, SeriesData{metric, tags, {}}).first->second;
}

void SeriesCollector::add(SeriesData* series, Point point) {
  if (series == nullptr) return;
  if (++values_ > k_most_points)
    throw Error{{}, "there are more than the limit of 50,000,000 values", "split the file"};
  if (std::isfinite(point.value)) {
    series->points.push_back(point);
  } else {
    ++skipped_;
  }
}

std::vector<SeriesData> SeriesCollector::finish(const std::string& file, Names& notices) {
  std::vector<SeriesData> result;
  std::size_t repeated = 0;
  for (auto& [key, series] : series_) {
    std::vector<Point>& points = series.points;
    if (!std::ranges::is_sorted(points, {}, &Point::time)) std::ranges::stable_sort(points, {}, &Point::time);
    const auto kept =
        std::unique(points.rbegin(), points.rend(), [](const Point& a, const Point& b) { return a.time == b.time; });
    repeated += static_cast<std::size_t>(points.rend() - kept);
    points.erase(points.begin(), kept.base());
    if (!points.empty()) result.push_back(std::move(series));
  }
  if (skipped_ > 0)
    notices.push_back(fmt::format("{}: skipped {} (empty, NaN or infinite)", file, counted(skipped_, "value")));
  if (repeated > 0)
    notices.push_back(
        fmt::format("{}: {} replaced by a later row for the same series and time", file, counted(repeated, "value")));
  if (const Names tags = tags_that_split_every_row(result); !tags.empty())
    notices.push_back(fmt::format(
        "{}: each value is a series of its own, without history, since the tag {} differs from row to row; leave out "
        "that column, and give such a note with record --label",
        file, join(tags, " or ")));
  return result;
}

}  // namespace tidemark
