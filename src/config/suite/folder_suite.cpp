#include "config/suite/folder_suite.hpp"

#include <filesystem>

#include "base/files.hpp"
#include "config/suite/dated_paths.hpp"
#include "data/place/dated_files.hpp"
#include "data/place/source_files.hpp"

namespace tidemark {

bool is_folder_suite(const std::string& path) {
  std::error_code ignored;
  return is_object_url(path) || std::filesystem::is_directory(path, ignored);
}

FolderSuite suite_of_folder(const std::string& path, const Zone& zone) {
  // One spelling, so that the folder has one history from wherever it is named.
  std::string home = is_object_url(path) ? path : canonical_path(path);
  while (home.size() > 1 && home.ends_with('/')) home.pop_back();
  Engine engine{{.threads = 1}, zone};
  const std::optional<std::string> pattern = dated_pattern(files_of(engine, {home}), zone);
  if (!pattern)
    throw UsageError{{path},
                     "this is a folder, but its files have no dates in their names",
                     "tidemark init writes a suite for any data"};
  const Files files{*pattern};
  const std::vector<Timestamp> dates = file_dates(engine, files);
  const std::string every = period_of(dates, zone);
  const Duration period = parse_duration(every).value();
  const std::vector<Timestamp> periods = file_periods(files, dates, period, zone);

  FolderDates seen{periods.back(), period.nominal()};
  for (std::size_t i = 1; i < periods.size(); ++i)
    seen.longest_gap = std::max(seen.longest_gap, Millis{periods[i] - periods[i - 1]});
  const auto as_text = [](const std::string& text) { return replace_all(text, "${", "$${"); };
  return {Node::Map{{"dataset", as_text(std::filesystem::path{home}.filename())},
                    {"source", as_text(*pattern)},
                    {"every", every},
                    {"checks", Node::List{Node{Node::Map{{"watch", "true"}}}}}},
          seen};
}

}  // namespace tidemark
