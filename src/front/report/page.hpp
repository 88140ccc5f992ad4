#pragma once

#include "front/app/overview.hpp"

namespace tidemark {

struct Page {
  std::string title = "Tidemark";
  Overview overview{};
  bool is_backtest =
      false;  ///< Each check then counts by its worst night, and they are ranked by how often they fired.
};

/// One file that loads nothing. Its script only filters and copies. The errors and notices of `document` come first.
[[nodiscard]] std::string render_page(const Page& page, const Node& document);

/// `view` has what web/profile.html shows.
[[nodiscard]] std::string render_profile_page(const Node& view);

}  // namespace tidemark
