#pragma once

#include <optional>

#include "front/app/overview.hpp"

namespace tidemark {

// What the sections of the page share.

// An anchor depends only on what it stands for, so that a link still holds when the page is written again.
[[nodiscard]] std::string series_anchor(const CheckId& check, const SeriesKey& series);
[[nodiscard]] std::string watch_anchor(const WatchReport& watch);
[[nodiscard]] std::string column_anchor(const WatchReport& watch, const ColumnReport& column);
[[nodiscard]] std::string night_anchor(const std::string& anchor, Timestamp time);

/// "unjudged" for none. It is also a class of the style sheet.
[[nodiscard]] std::string status_word(std::optional<Status> status);
[[nodiscard]] const char* status_sign(Status status);

/// Without regard to case, and with `shop 2` before `shop 10`.
[[nodiscard]] bool naturally_before(const std::string& a, const std::string& b);

/// What the filters know of an element.
struct Findable {
  std::optional<Status> status{};
  std::string owner{};
  Tags tags{};
  std::string words{};  ///< To be searched, beside the owner and the tags.
};

/// The element's class and data, as markup.
[[nodiscard]] std::string filter_attributes(const Findable& item);

}  // namespace tidemark
