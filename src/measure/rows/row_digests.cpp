#include "measure/rows/row_digests.hpp"

#include <utility>

namespace tidemark {
namespace {

constexpr double k_fullest = 0.7;

}  // namespace

RowDigests::LeftRow& RowDigests::Part::at(std::int64_t key) {
  std::size_t slot = home_of(key);
  while (slots[slot].fate != Fate::absent && slots[slot].key != key) slot = (slot + 1) & (slots.size() - 1);
  return slots[slot];
}

void RowDigests::Part::add(const LeftRow& row) {
  at(row.key) = row;
  if (static_cast<double>(++keys) < k_fullest * static_cast<double>(slots.size())) return;
  for (const LeftRow& moved : std::exchange(slots, std::vector<LeftRow>(2 * slots.size()))) {
    if (moved.fate != Fate::absent) at(moved.key) = moved;
  }
}

// A table that has just grown has room for as many keys again.
RowDigests::RowDigests(double bytes)
    : most_in_a_part_{static_cast<std::size_t>(bytes / k_parts / sizeof(LeftRow) * k_fullest / 2)} {}

/// Part by part, so that threads seldom wait.
template <class Visit>
void RowDigests::each_row(Keys keys, const Visit& visit) {
  thread_local std::array<std::vector<std::size_t>, k_parts> rows_of_parts;
  for (std::vector<std::size_t>& rows : rows_of_parts) rows.clear();
  for (std::size_t row = 0; row < keys.size(); ++row)
    rows_of_parts[(static_cast<std::uint64_t>(keys[row]) >> 32U) % k_parts].push_back(row);
  for (std::size_t place = 0; place < k_parts; ++place) {
    Part& part = parts_[place];
    const std::lock_guard lock{part.mutex};
    for (const std::size_t row : rows_of_parts[place]) __builtin_prefetch(&part.slots[part.home_of(keys[row])]);
    for (const std::size_t row : rows_of_parts[place]) visit(part, row);
  }
}

void RowDigests::add_left(Keys keys, Digests digests) {
  left_rows_ += keys.size();
  each_row(keys, [&](Part& part, std::size_t row) {
    if (LeftRow& left = part.at(keys[row]); left.fate != Fate::absent) {
      left.fate = Fate::open;
    } else if (part.keys < most_in_a_part_) {
      part.add(LeftRow{keys[row], digests[row] >> k_fate_bits, Fate::unmet});
    }
  });
}

void RowDigests::add_right(Keys keys, Digests digests, std::span<bool> differ) {
  std::size_t same = 0;
  each_row(keys, [&](Part& part, std::size_t row) {
    LeftRow& left = part.at(keys[row]);
    differ[row] = left.fate != Fate::unmet || left.digest != digests[row] >> k_fate_bits;
    if (left.fate == Fate::same) ++taken_back_;
    if (left.fate != Fate::absent) left.fate = differ[row] ? Fate::open : Fate::same;
    same += differ[row] ? 0 : 1;
  });
  found_same_ += same;
}

void RowDigests::find_different(Keys keys, std::span<bool> differ) {
  each_row(keys, [&](Part& part, std::size_t row) { differ[row] = part.at(keys[row]).fate != Fate::same; });
}

}  // namespace tidemark
