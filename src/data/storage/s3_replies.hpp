#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/storage/http.hpp"

namespace tidemark {

/// Tells one content of an object from the next.
struct ObjectVersion {
  std::size_t size = 0;
  std::string etag{};  ///< Without quotes. Some servers give none.
  std::int64_t modified_seconds = 0;

  [[nodiscard]] bool is_same(const ObjectVersion& other) const;
};

struct ListedObject {
  std::string key;
  ObjectVersion version;
};

/// One page of the answer to ListObjectsV2.
struct ListingPage {
  std::vector<ListedObject> objects{};
  Names prefixes{};    ///< Each ends in a slash.
  std::string next{};  ///< The token of the next page. Empty for the last.
};

/// Nothing if it is no sound listing, so that a broken one cannot pass for a short one.
[[nodiscard]] std::optional<ListingPage> parse_listing(std::string_view xml);

/// What a reply to a request for a range says of its object.
struct ObjectPart {
  ObjectVersion version;
  std::size_t offset = 0;  ///< Of the reply's body.
};
/// Nothing if the reply does not tell the object's size.
[[nodiscard]] std::optional<ObjectPart> part_in(const HttpReply& reply);

/// Such as NoSuchKey. Nothing else is taken from a refusal, since it may repeat the key and the token.
[[nodiscard]] std::string error_code_in(const HttpReply& reply);
/// Its reason in words, fit to be shown.
[[nodiscard]] std::string error_message_in(const HttpReply& reply);

}  // namespace tidemark
