#include "data/place/dated_files.hpp"

#include <optional>
#include <set>

#include "base/date_pattern.hpp"
#include "base/files.hpp"
#include "data/lake/places.hpp"
#include "data/place/source_files.hpp"

namespace tidemark {

std::vector<Timestamp> file_dates(Engine& engine, const Files& files) {
  const std::string pattern = Files{files.path, escape_glob(files.folder)}.location();
  std::set<Timestamp> dates;
  for (const std::string& path : files_of(engine, files)) {
    std::optional<Timestamp> date = date_in(path, pattern, engine.zone());
    if (!date) date = date_in(path, path_below(pattern, "**"), engine.zone());
    if (date) dates.insert(*date);
  }
  if (dates.empty())
    throw Error{{files.location()},
                "the names of the files do not tell their dates",
                "write {date} with a year, a month and a day"};
  return {dates.begin(), dates.end()};
}

std::vector<Timestamp> file_periods(const Files& files, const std::vector<Timestamp>& dates, const Duration& period,
                                    const Zone& zone) {
  std::set<Timestamp> periods;
  for (const Timestamp date : dates) {
    const Timestamp start = zone.period_start(date, period);
    if (fill_date(files.path, zone, start) == fill_date(files.path, zone, date)) periods.insert(start);
  }
  return {periods.begin(), periods.end()};
}

}  // namespace tidemark
