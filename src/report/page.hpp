#pragma once

#include "app/incidents.hpp"
#include "run/series_report.hpp"

namespace tidemark {

/// What the HTML report shows.
struct Page {
  std::string title = "Tidemark";
  std::vector<SeriesReport> reports{};
  Zone zone{};
  std::vector<ShownIncident> incidents{};  ///< The most urgent first.
};

/// One file that loads nothing and has no script. The errors and notices of `document` come first.
[[nodiscard]] std::string render_page(const Page& page, const Node& document);

}  // namespace tidemark
