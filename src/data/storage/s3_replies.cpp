#include "data/storage/s3_replies.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <pugixml.hpp>

#include "base/json.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_longest_code = 40;
constexpr std::size_t k_longest_message = 1000;

std::string part_of_error(const HttpReply& reply, const char* name) {
  pugi::xml_document document;
  document.load_buffer(reply.body.data(), reply.body.size());
  return document.child("Error").child_value(name);
}

std::int64_t seconds_in(const std::string& text, const std::string& format) {
  const std::optional<Timestamp> time = Zone{}.parse(text, format);
  return time ? to_millis(*time) / 1000 : 0;
}

}  // namespace

bool ObjectVersion::is_same(const ObjectVersion& other) const {
  if (size != other.size) return false;
  if (!etag.empty() && !other.etag.empty()) return etag == other.etag;
  return modified_seconds == other.modified_seconds || modified_seconds == 0 || other.modified_seconds == 0;
}

std::optional<ListingPage> parse_listing(std::string_view xml) {
  pugi::xml_document document;
  if (!document.load_buffer(xml.data(), xml.size())) return std::nullopt;
  const pugi::xml_node result = document.child("ListBucketResult");
  const bool has_more = result.child("IsTruncated").text().as_bool();
  ListingPage page{.next = has_more ? result.child_value("NextContinuationToken") : ""};
  if (result.empty() || (has_more && page.next.empty())) return std::nullopt;
  for (const pugi::xml_node object : result.children("Contents")) {
    page.objects.push_back({object.child_value("Key"),
                            {object.child("Size").text().as_ullong(), replace_all(object.child_value("ETag"), "\"", ""),
                             seconds_in(object.child_value("LastModified"), "%Y-%m-%dT%H:%M:%E*S%Ez")}});
  }
  for (const pugi::xml_node common : result.children("CommonPrefixes"))
    page.prefixes.emplace_back(common.child_value("Prefix"));
  return page;
}

std::optional<ObjectPart> part_in(const HttpReply& reply) {
  static const RE2 k_range{R"(bytes (\d+)-\d+/(\d+))"};
  static const RE2 k_length{R"((\d+))"};
  ObjectPart part{{.etag = replace_all(reply.header("etag"), "\"", ""),
                   .modified_seconds = seconds_in(reply.header("last-modified"), "%a, %d %b %Y %H:%M:%S GMT")}};
  // Some servers answer a range with 200, so only the header tells.
  const bool is_known = reply.headers.contains("content-range")
                            ? RE2::FullMatch(reply.header("content-range"), k_range, &part.offset, &part.version.size)
                            : RE2::FullMatch(reply.header("content-length"), k_length, &part.version.size);
  return is_known ? std::optional{part} : std::nullopt;
}

std::string error_message_in(const HttpReply& reply) {
  const std::string message = part_of_error(reply, "Message");
  return message.size() <= k_longest_message && is_utf8(message) ? printable(message) : "";
}

std::string error_code_in(const HttpReply& reply) {
  const std::string code = part_of_error(reply, "Code");
  return code.size() <= k_longest_code && std::ranges::all_of(code, is_letter) ? code : "";
}

}  // namespace tidemark
