#include "measure/analyzer/references.hpp"

#include <algorithm>

#include "base/date_pattern.hpp"
#include "data/place/written_source.hpp"
#include "measure/analyzer/measure.hpp"

namespace tidemark {

Source References::source_of(const std::string& name) const {
  const Zone& zone = data_.engine().zone();
  const Reference* named = data_.source().reference(name);
  if (named == nullptr) return sibling_of(data_.source(), date_ ? fill_date(name, zone, *date_) : name);
  Source source = dated(*named->source, zone, date_);
  source.reading.narrows_types = data_.source().reading.narrows_types;
  source.show_values = data_.source().show_values;
  return source;
}

Dataset& References::open(const std::string& name, const Source& source) {
  const std::pair key{name, source.computes_here()};
  if (!opened_.contains(key)) opened_.emplace(key, std::make_unique<Dataset>(data_.engine(), source));
  return *opened_.at(key);
}

Dataset& References::rows_of(const std::string& name) {
  return open(name, data_.source().computes_here() ? pulled(source_of(name)) : source_of(name));
}

Measurement References::measure(const std::string& name, const Metric& metric) {
  const std::pair key{name, metric.key()};
  if (!measured_.contains(key)) {
    const Measured measured = Measurer{where_it_is(name), {.now = now_}}.measure({{metric}})[0];
    if (measured.error) throw Error{*measured.error};
    measured_[key] = measured.at({});
  }
  return measured_.at(key);
}

void References::hand_over_notices() {
  for (const auto& [key, other] : opened_) {
    for (const std::string& text : other->notices()) data_.notice(text);
  }
}

bool needs_rows_here(const Metric& metric, const Source& source) {
  const Analyzer* analyzer = find_implementation(metric);
  if (analyzer == nullptr || analyzer->computes == Computes::apart) return false;
  const auto is_elsewhere = [&](const std::string& name) { return source.reference(name) != nullptr; };
  return analyzer->computes == Computes::only_here || std::ranges::any_of(references_in(metric, source), is_elsewhere);
}

}  // namespace tidemark
