#pragma once

#include "history/ledger/history.hpp"
#include "night/judge/check_context.hpp"

namespace tidemark {

constexpr std::size_t k_reported_points = 60;

/// What is known of a series at one time, as one check saw it.
struct JudgedPoint {
  double value = k_no_value;
  std::optional<Status> status{};  ///< Nothing where the check did not judge it.
  double lower = -k_infinity;
  double upper = k_infinity;
  std::string message{};
  Names marks{};
};

/// One check on one series, over time.
struct SeriesReport {
  CheckId check{};
  std::string name{};  ///< Empty for a series that no check has judged.
  SeriesKey series{};
  std::map<Timestamp, JudgedPoint> nights{};
  std::optional<Timestamp> headline{};  ///< The night that speaks for it. Nothing if it is unjudged or retired.
  Names examples{};
  std::string owner{};
  bool is_of_watch = false;
  bool is_removed = false;  ///< From its suite.
  bool is_detail = false;   ///< A watch's signal that is not out. It counts for nothing, since the watch speaks for it.

  [[nodiscard]] std::optional<Status> status() const { return headline ? nights.at(*headline).status : std::nullopt; }
};

/// One for each check that has judged a matching series within the query, which its newest verdict speaks for.
[[nodiscard]] std::vector<SeriesReport> stored_reports(const Ledger& ledger, const HistoryQuery& query);

/// The findings, with the marks of their time, and after so many stored nights that they come to `k_reported_points`.
[[nodiscard]] SeriesReport report_of(const CheckContext& context, const Timeline& timeline, Timestamp headline);

/// The same for a replay, which its worst night speaks for. The nights before it have only their values, since their
/// stored verdicts are of other settings.
[[nodiscard]] SeriesReport replayed_report(const CheckContext& context, const Timeline& timeline);

}  // namespace tidemark
