#include "front/report/page_parts.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <optional>

#include "base/digest.hpp"
#include "base/json.hpp"
#include "front/report/markup.hpp"
#include "logic/model/status.hpp"

namespace tidemark {
namespace {

std::string anchor_of(char kind, const Names& parts) {
  constexpr std::uint64_t k_48_bits = 0xffff'ffff'ffff;
  return fmt::format("{}{:012x}", kind, digest(join(parts, "\n")) & k_48_bits);
}

}  // namespace

std::string series_anchor(const CheckId& check, const SeriesKey& series) {
  return anchor_of('s', {check.suite, check.key, lower(series.metric), stored_json(tags_to_node(series.tags))});
}

std::string watch_anchor(const WatchReport& watch) {
  return anchor_of('w', {series_anchor(watch.check, watch.series)});
}

std::string column_anchor(const WatchReport& watch, const ColumnReport& column) {
  return anchor_of('c', {series_anchor(watch.check, watch.series), lower(column.name)});
}

std::string night_anchor(const std::string& anchor, Timestamp time) {
  return anchor + "-" + replace_all(replace_all(iso_time(time), "T00:00:00Z", ""), ":", "");
}

std::string status_word(std::optional<Status> status) { return status ? status_name(*status) : "unjudged"; }

const char* status_sign(Status status) {
  constexpr std::array k_signs{"✓", "○", "!", "✕", "?"};
  return k_signs.at(static_cast<std::size_t>(status));
}

bool naturally_before(const std::string& a, const std::string& b) {
  return ::strverscmp(lower(a).c_str(), lower(b).c_str()) < 0;
}

std::string filter_attributes(const Findable& item) {
  Node::Map tags;
  for (const auto& [name, value] : item.tags) tags.emplace_back(markup_safe(name), markup_safe(value));
  return fmt::format(R"(class="item {0}" data-status="{0}" data-owner="{1}" data-tags="{2}" data-words="{3}")",
                     status_word(item.status), xml_text(item.owner), xml_text(strict_json(tags)), xml_text(item.words));
}

}  // namespace tidemark
