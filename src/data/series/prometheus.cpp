#include "data/series/prometheus.hpp"

#include <algorithm>
#include <utility>

#include <iomanip>
#include <sstream>
#include "base/text.hpp"
#include "base/written_time.hpp"

namespace tidemark {
namespace {

std::string take_name(std::string_view& rest) {
  const auto end = std::ranges::find_if_not(rest, [](char c) { return is_word(c) || c == ':' || c == '.'; });
  std::string name{rest.begin(), end};
  rest = trim(rest.substr(name.size()));
  return name;
}

bool take(std::string_view& rest, char wanted) {
  if (!rest.starts_with(wanted)) return false;
  rest = trim(rest.substr(1));
  return true;
}

std::optional<std::string> take_quoted(std::string_view& rest) {
  if (!rest.starts_with('"')) return std::nullopt;
  std::string text;
  std::size_t at = 1;
  for (; at < rest.size() && rest[at] != '"'; ++at) {
    const bool escaped = rest[at] == '\\' && at + 1 < rest.size();
    at += escaped ? 1 : 0;
    text += escaped && rest[at] == 'n' ? '\n' : rest[at];
  }
  rest.remove_prefix(at);
  return take(rest, '"') ? std::optional{text} : std::nullopt;
}

/// Since Prometheus 3, any name may stand in quotes, and the metric's then stands among the labels.
bool take_label(std::string_view& rest, SeriesSample& sample) {
  const bool is_quoted = rest.starts_with('"');
  const std::string name = is_quoted ? take_quoted(rest).value_or("") : take_name(rest);
  if (name.empty()) return false;
  if (take(rest, '=')) {
    const std::optional<std::string> value = take_quoted(rest);
    // To Prometheus, an empty label is no label.
    if (!value || (!value->empty() && !sample.tags.emplace(name, *value).second)) return false;
  } else if (!is_quoted || !std::exchange(sample.name, name).empty()) {
    return false;
  }
  return take(rest, ',') || rest.starts_with('}');
}

}  // namespace

std::optional<SeriesSample> parse_prometheus_sample(std::string_view rest) {
  SeriesSample sample{take_name(rest)};
  if (!sample.name.empty() && is_digit(sample.name[0])) return std::nullopt;
  for (bool open = take(rest, '{'); open && !take(rest, '}');) {
    if (!take_label(rest, sample)) return std::nullopt;
  }
  if (sample.name.empty()) return std::nullopt;
  rest = rest.substr(0, rest.find('#'));  // OpenMetrics puts an exemplar there.
  const std::size_t gap = std::min(rest.find_first_of(" \t"), rest.size());
  const auto value = parse_number(rest.substr(0, gap));
  if (!value) return std::nullopt;
  sample.value = *value;
  if (trim(rest.substr(gap)).empty()) return sample;
  // Prometheus gives milliseconds and OpenMetrics seconds, and their size tells which.
  sample.time = time_from_number(parse_number(rest.substr(gap)).value_or(-1), {});
  return sample.time ? std::optional{sample} : std::nullopt;
}

std::set<std::string> counters_declared_by(std::string_view comment) {
  std::istringstream words{std::string{comment.substr(1)}};
  std::string keyword;
  std::string family;
  std::string type;
  if (!(words >> keyword >> std::quoted(family) >> type) || keyword != "TYPE") return {};
  if (type == "counter") return {family, family + "_total"};
  if (type == "histogram" || type == "summary") return {family + "_count", family + "_sum", family + "_bucket"};
  return {};
}

}  // namespace tidemark
