#include "logic/watch/row_sample.hpp"

#include <cmath>
#include <limits>

#include "logic/watch/private_cells.hpp"

namespace tidemark {

void SampledColumn::add(const std::string& cell) {
  const auto [entry, is_new] = cells_.try_emplace(cell, static_cast<double>(texts_.size()));
  if (is_new) {
    texts_.push_back(&entry->first);
    counts_.push_back(0);
  }
  codes_.push_back(static_cast<Code>(entry->second));
  ++counts_[codes_.back()];
  ++filled_;
}

const CellCounts& SampledColumn::close() {
  for (auto& [text, code_then_count] : cells_) code_then_count = counts_[static_cast<Code>(code_then_count)];
  return cells_;
}

void SampledColumn::read_as(const ColumnProfile& profile, const CellReading& reading) {
  profile_ = &profile;
  keeps_cells_ = reading.keeps_cells;
  numbers_.assign(texts_.size(), std::numeric_limits<double>::quiet_NaN());
  for (Code code = 1; code <= distinct(); ++code) {
    if (kind() == Kind::number && reading.number) {
      const std::optional<double> number = reading.number(text_of(code));
      if (number && std::isfinite(*number)) numbers_[code] = *number;
      decimals_ = std::max(decimals_, decimals_of(numbers_[code]));
    } else if (kind() == Kind::time && reading.times.size() == 1) {
      if (const std::optional<Timestamp> time = reading.times[0](text_of(code)))
        numbers_[code] = static_cast<double>(to_millis(*time));
    }
    least_ = std::fmin(least_, numbers_[code]);
    most_ = std::fmax(most_, numbers_[code]);
  }
}

bool SampledColumn::may_keep(Code code) const {
  return keeps_cells_ && text_of(code).size() <= k_longest_kept_text &&
         tidemark::may_keep(*profile_, {0, count_of(code), text_of(code)});
}

}  // namespace tidemark
