#include "data/series/graphite.hpp"

#include <sstream>

#include "base/text.hpp"
#include "base/written_time.hpp"
#include "logic/model/bounds.hpp"

namespace tidemark {
namespace {

constexpr double k_time_of_arrival = -1;

/// Tags follow the path, as in disk.used;rack=a1;server=web01.
bool take_path(const std::string& path, SeriesSample& sample) {
  const Names parts = split(path, ';');
  sample.name = parts[0];
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::size_t equals = parts[i].find('=');
    if (equals == 0 || equals >= parts[i].size() - 1 || parts[i].empty()) return false;
    sample.tags[parts[i].substr(0, equals)] = parts[i].substr(equals + 1);
  }
  // A path has no braces or quotes, whereas a broken sample of Prometheus may.
  return !sample.name.empty() && sample.name.find_first_of("{}\"") == std::string::npos;
}

}  // namespace

std::optional<SeriesSample> parse_graphite_line(std::string_view line) {
  std::istringstream words{std::string{line}};
  std::string path;
  std::string value;
  std::string time;
  std::string more;
  if (!(words >> path >> value >> time) || words >> more) return std::nullopt;
  const std::optional<double> number = value == "None" ? k_no_value : parse_number(value);
  const std::optional<double> seconds = parse_number(time);
  SeriesSample sample;
  if (!number || !seconds || !take_path(path, sample)) return std::nullopt;
  sample.value = *number;
  if (*seconds == k_time_of_arrival) return sample;
  sample.time = time_from_number(*seconds, {});
  return sample.time ? std::optional{sample} : std::nullopt;
}

}  // namespace tidemark
