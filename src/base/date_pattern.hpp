#pragma once

#include "base/text.hpp"
#include "base/time.hpp"

namespace tidemark {

// A path, table or query may have `{date}` in it, which is 2026-03-09, or `{date:%Y/%m}` with strftime's formats.

[[nodiscard]] bool has_date(std::string_view text);
[[nodiscard]] std::string fill_date(std::string_view text, const Zone& zone, Timestamp time);
/// The date that makes `pattern`, which may be a glob, match the path. Nothing if there is none.
[[nodiscard]] std::optional<Timestamp> date_in(const std::string& path, std::string_view pattern, const Zone& zone);
/// Globs that together match the path with any date: one for 2026-03-09, and twelve for a month's name.
[[nodiscard]] Names date_globs(std::string_view path, const Zone& zone);

}  // namespace tidemark
