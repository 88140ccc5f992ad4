#include "data/series/sample_lines.hpp"

#include <fstream>

#include "base/json.hpp"
#include "base/text.hpp"
#include "data/series/graphite.hpp"
#include "data/series/prometheus.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

std::optional<SeriesSample> parse_sample_line(std::string_view line) {
  if (!is_utf8(line)) return std::nullopt;
  std::optional<SeriesSample> sample = parse_prometheus_sample(line);
  return sample ? sample : parse_graphite_line(line);
}

}  // namespace

bool has_sample_lines(const PlainFile& file) {
  if (lower(file.name).ends_with(".prom") || file.head.starts_with("# HELP ") || file.head.starts_with("# TYPE "))
    return true;
  if (lower(file.name).ends_with("sv")) return false;
  for (const std::string& line : split(std::string_view{file.head}.substr(0, 1 << 16), '\n')) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) return parse_sample_line(trim(line)).has_value();
  }
  return false;
}

void read_sample_lines(const PlainFile& file, const TakeSample& take) {
  std::ifstream in{file.path, std::ios::binary};
  if (!in) throw_system_error(file.name, "read");
  std::set<std::string> counters;
  int number = 0;
  for (std::string line; std::getline(in, line);) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    const std::string_view text = trim(line);
    if (text.starts_with('#')) counters.merge(counters_declared_by(text));
    if (text.empty() || text.starts_with('#')) continue;
    std::optional<SeriesSample> sample = parse_sample_line(text);
    if (!sample)
      throw Error{{file.name, number},
                  "this line is not a Prometheus sample, nor one of Graphite's",
                  R"(write it like cpu_idle{host="a"} 93.5 1773014400000, or like servers.web-1.cpu 93.5 1773014400)"};
    if (counters.contains(sample->name)) sample->kind = SeriesKind::counter;
    take(*sample);
  }
}

}  // namespace tidemark
