#pragma once

#include <chrono>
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

  [[nodiscard]] bool contains(Day day) const { return !days_.empty() && days_.contains(day); }

 private:
  std::set<Day> days_;
};

}  // namespace tidemark
