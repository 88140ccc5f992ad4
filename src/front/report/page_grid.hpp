#pragma once

#include <map>
#include <optional>
#include <set>

#include "front/report/page_parts.hpp"

namespace tidemark {

/// The columns of a grid: one for each period, whether or not anything ran in it.
class GridPeriods {
 public:
  /// `times` are those at which something was judged.
  GridPeriods(const std::set<Timestamp>& times, const Overview& overview);

  /// One row's status at each time, or nothing where it has a point but no verdict.
  using Statuses = std::map<Timestamp, std::optional<Status>>;

  /// Of each column, the time that speaks for it: its worst failure, or else its last verdict.
  [[nodiscard]] std::vector<std::optional<Timestamp>> speakers(const Statuses& statuses) const;

  /// As markup. A cell that warns or worse links to its night under `anchor`. One without a time is a gap, unless it
  /// lies outside the row's `life`.
  [[nodiscard]] std::string cells(const Statuses& statuses, const std::string& anchor, TimeRange life) const;
  [[nodiscard]] Node::List headings() const;
  [[nodiscard]] std::size_t size() const { return starts_.size(); }

 private:
  const Zone& zone_;
  Duration length_;
  std::vector<Timestamp> starts_;
};

}  // namespace tidemark
