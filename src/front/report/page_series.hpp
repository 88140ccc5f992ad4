#pragma once

#include <map>

#include "front/report/page.hpp"

namespace tidemark {

/// The checks' series on a page: their grid, their cards and a backtest's ranking.
class PageSeries {
 public:
  explicit PageSeries(const Page& page);

  /// The tags that all of them have.
  [[nodiscard]] const Tags& shared_tags() const { return shared_; }
  /// The worst first, and at most as many as a page can bear.
  [[nodiscard]] const std::vector<const SeriesReport*>& shown() const { return shown_; }
  [[nodiscard]] Tags own_tags(Tags tags) const;
  /// Null if it is not on the page.
  [[nodiscard]] const SeriesReport* find(const Failure& failure) const;

  /// The worst of each check, whatever its series.
  [[nodiscard]] std::vector<Status> ranked_statuses() const;

  /// Adds `grid`, `ranking`, `failing` and `others`, each where it has anything.
  void add_to(Node& view) const;

 private:
  [[nodiscard]] Node heading_of(const SeriesReport& report) const;

  const Page& page_;
  std::vector<const SeriesReport*> shown_;
  Tags shared_;
  std::map<std::string, const SeriesReport*> by_anchor_;
};

}  // namespace tidemark
