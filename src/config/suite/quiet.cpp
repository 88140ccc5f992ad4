#include "config/suite/quiet.hpp"

#include <algorithm>

#include "base/written_time.hpp"
#include "data/place/table_set.hpp"

namespace tidemark {
namespace {

TimeRange fixed_time(const Setting& window, const char* key, const Zone& zone) {
  const Setting value = window[key];
  if (!value.given())
    window.fail("a quiet window needs 'from' and 'to'", "write it like {from: 2026-03-09, to: 2026-03-11}");
  const TimeRange time = parse_given_time(value.text(), zone, clock_now(), value.where());
  if (time.from != parse_given_time(value.text(), zone, Timestamp{}, value.where()).from)
    value.fail(excerpt(value.text()) + " moves with the clock, so the window would never end", "write a date");
  return time;
}

}  // namespace

QuietWindow QuietWindow::parse(const Setting& setting, const Zone& zone) {
  setting.allow_only({"from", "to", "tables", "note"});
  QuietWindow window{{fixed_time(setting, "from", zone).from, fixed_time(setting, "to", zone).to},
                     setting["tables"].texts(),
                     setting["note"].given() ? setting["note"].text() : ""};
  if (window.range.from > window.range.to) setting["from"].fail("'from' is after 'to'", "swap them");
  return window;
}

bool QuietWindow::is_for(const std::string& table) const {
  return tables.empty() ||
         std::ranges::any_of(tables, [&](const std::string& pattern) { return matches_table(pattern, table); });
}

}  // namespace tidemark
