#include "measure/analyzer/measurable.hpp"

#include <fmt/core.h>

#include "data/database/sql.hpp"
#include "measure/analyzer/analyzer.hpp"

namespace tidemark {

void check_measurable(const Metric& metric, const Location& where, const Source& source,
                      const std::function<Engine&()>& engine) {
  if (find_implementation(metric) == nullptr) {
    throw UsageError{where, metric.text() + " can be stored and copied, but not measured",
                     "use histogram_binned or approx_quantiles"};
  }
  if (!source.computes_here() || metric.is("source_sql")) return;
  if (!metric.where().empty()) check_sql(engine(), "where", metric.where(), where);
  for (const AnalyzerOption& option : metric.analyzer()->options) {
    if (option.type == OptionType::sql) check_sql(engine(), option.name, metric.option(option.name).text(), where);
  }
  if (metric.option("pattern").is_null()) return;
  try {
    (void)engine().query("SELECT regexp_extract('', " + sql_text(metric.option("pattern").text()) + ")");
  } catch (const QueryError& failure) {
    throw UsageError{where, fmt::format("the pattern is not valid: {}", failure.what()),
                     "patterns are RE2's, which has no look-around and no back-references"};
  }
}

}  // namespace tidemark
