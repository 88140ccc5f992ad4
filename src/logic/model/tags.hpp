#pragma once

#include <string>
#include <string_view>

#include "base/node.hpp"
#include "base/text.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

/// Whether `tags` has every one of `wanted`. Names and values are compared with their case.
[[nodiscard]] bool has_tags(const Tags& tags, const Tags& wanted);
/// Whether `tags`, which include `base`, have just the `names` beside it.
[[nodiscard]] bool is_segment(const Tags& tags, const Tags& base, const Names& names);
/// `base`, with `overrides` added or put in its place.
[[nodiscard]] Tags merged(Tags base, const Tags& overrides);
/// Those that both have, with the same value.
[[nodiscard]] Tags common_tags(Tags one, const Tags& other);
/// With *** for the password in a value, and for the whole value of a tag that is named like a secret.
[[nodiscard]] Tags redacted(Tags tags);
/// Reads `key=value` pairs, in whose key `\=` is a plain `=`. Throws UsageError, naming `flag`.
[[nodiscard]] Tags parse_tags(const Names& pairs, const std::string& flag);
/// For people: `env=prod region=eu`.
[[nodiscard]] std::string format_tags(const Tags& tags);
/// For people: `size{env=prod}`.
[[nodiscard]] std::string format_series(const SeriesKey& series);

[[nodiscard]] Node tags_to_node(const Tags& tags);
[[nodiscard]] Tags tags_from_node(const Node& node);

}  // namespace tidemark
