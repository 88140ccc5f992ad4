#include "logic/watch/row_sample.hpp"

#include <cmath>
#include <limits>

#include "logic/watch/private_cells.hpp"

namespace tidemark {

void SampledColumn::read_as(const ColumnProfile& profile, const CellValues& values, const CellReading& reading) {
  profile_ = &profile;
  keeps_cells_ = reading.keeps_cells;
  numbers_.assign(texts().size() + 1, std::numeric_limits<double>::quiet_NaN());
  for (Code code = 1; code <= distinct(); ++code) {
    if (const std::optional<double> number = values.numbers[code - 1];
        kind() == Kind::number && number && std::isfinite(*number)) {
      numbers_[code] = *number;
      decimals_ = std::max(decimals_, decimals_of(*number));
    } else if (kind() == Kind::time && reading.times.size() == 1 && values.times[code - 1]) {
      numbers_[code] = static_cast<double>(to_millis(*values.times[code - 1]));
    }
    least_ = std::fmin(least_, numbers_[code]);
    most_ = std::fmax(most_, numbers_[code]);
  }
}

bool SampledColumn::may_keep(Code code) const {
  return keeps_cells_ && text_of(code).size() <= k_longest_kept_text &&
         tidemark::may_keep(*profile_, {0, count_of(code), std::string{text_of(code)}});
}

}  // namespace tidemark
