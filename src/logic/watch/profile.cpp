#include "logic/watch/profile.hpp"

#include <algorithm>
#include <utility>
#include "base/digest.hpp"

namespace tidemark {

const ColumnProfile* TableProfile::column(const std::string& name) const {
  const auto found = std::ranges::find_if(
      columns, [&](const ColumnProfile& one) { return one.name.size() == name.size() && lower(one.name) == name; });
  return found != columns.end() ? &*found : nullptr;
}

std::optional<Share> changed_rows(const TableProfile& before, const TableProfile& after) {
  if (before.row_marks.empty() || after.row_marks.empty() ||
      !std::ranges::equal(before.columns, after.columns, {}, &ColumnProfile::name, &ColumnProfile::name))
    return std::nullopt;
  Share changed;
  for (const std::uint32_t mark : before.row_marks) {
    if (after.row_marks.size() == k_row_marks && mark > after.row_marks.back()) break;
    ++changed.of;
    changed.count += std::ranges::binary_search(after.row_marks, mark) ? 0 : 1;
  }
  return changed.of > 0 ? std::optional{changed} : std::nullopt;
}

void WatchedNight::amend_topics(const std::function<void(Topic&)>& amend) {
  for (auto& [old, fault] : std::exchange(faults, {})) {
    Topic topic = old;
    amend(topic);
    faults[topic] = std::move(fault);
  }
  for (Change& change : changes) amend(change.topic);
}

TextId text_id(std::string_view text) {
  // Mixed once more, since the order of ids picks a sample of values, and FNV's last byte moves few bits.
  const std::uint64_t hash = digest(text);
  return static_cast<TextId>(((hash ^ (hash >> 32U)) * 0x9E3779B97F4A7C15) >> 32U);
}

}  // namespace tidemark
