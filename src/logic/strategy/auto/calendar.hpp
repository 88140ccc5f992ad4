#pragma once

#include <chrono>
#include <memory>
#include <set>

#include "base/setting.hpp"
#include "base/time.hpp"

namespace tidemark {

using Day = std::chrono::local_days;

/// Days on which a metric may be unusual.
class Calendar {
 public:
  Calendar() = default;
  /// Each item is a date, a month and day (12-25) for every year, or the path of an iCalendar file, which starts from
  /// the setting's own file. Throws UsageError.
  Calendar(const Setting& setting, const Zone& zone);

  [[nodiscard]] bool contains(Day day) const { return days_ && days_->contains(day); }
  [[nodiscard]] Calendar with(const Calendar& more) const;

 private:
  std::shared_ptr<const std::set<Day>> days_;  // Each check and table has a copy.
};

}  // namespace tidemark
