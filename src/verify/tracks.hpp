#pragma once

#include "repository/history.hpp"
#include "verify/scene.hpp"

namespace tidemark {

constexpr std::size_t k_track_points = 60;

/// What is known of a series at one time, as one check saw it.
struct Night {
  double value = k_no_value;
  std::optional<Status> status{};  ///< Nothing where the check did not judge it.
  double lower = -k_infinity;
  double upper = k_infinity;
  std::string message{};
  Names marks{};
};

/// One check on one series, over time.
struct Track {
  std::string suite{};
  std::string check{};  ///< Empty for a series that no check has judged.
  SeriesKey series{};
  std::map<Timestamp, Night> nights{};
  std::optional<Timestamp> headline{};  ///< The night that speaks for it. Nothing if it is unjudged or retired.
  Names details{};                      ///< Example rows, and what to do next.

  [[nodiscard]] std::optional<Status> status() const { return headline ? nights.at(*headline).status : std::nullopt; }
};

/// One for each check that has judged a matching series within the query, which its newest verdict speaks for.
[[nodiscard]] std::vector<Track> stored_tracks(Store& store, const HistoryQuery& query);

/// The findings, with the marks of their time, and after so many stored nights that they come to `k_track_points`.
[[nodiscard]] Track track_of(const Scene& scene, const Timeline& timeline, Timestamp headline);

}  // namespace tidemark
