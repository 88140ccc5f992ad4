#include "night/run/row_search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/call.hpp"
#include "measure/locate/examples.hpp"
#include "measure/locate/hotspot.hpp"
#include "night/run/signal_rows.hpp"

namespace tidemark {
namespace {

/// Of an incident's failures. The first may be one whose rows cannot be told from the others.
constexpr std::size_t k_most_searches = 2;

/// Null for one of a check that this run left out.
const Check* check_of(const Failure& failure, const SuiteMeasurer& measurer) {
  const std::vector<const Check*>& checks = measurer.selection().checks;
  const auto found = std::ranges::find(checks, failure.id.check, &Check::id);
  return found != checks.end() ? *found : nullptr;
}

std::optional<Suspects> suspects_of(const Failure& failure, SuiteMeasurer& measurer) {
  const Check* check = check_of(failure, measurer);
  if (check == nullptr || !measurer.suite().source || failure.is_error() || failure.is_of_key ||
      std::isnan(failure.value))
    return std::nullopt;
  if (failure.is_signal()) return suspects_of_watch(failure, measurer, measurer.data());
  const Metric& metric = check->metric();
  if (check->condition.leaf() == nullptr || metric.analyzer() == nullptr || check->has<DriftTest>())
    return std::nullopt;
  const Source& source = measurer.data().source();
  if (!source.computes_here() && (check->condition.leaf()->is_for_duckdb || needs_rows_here(metric, source)))
    return std::nullopt;
  const Job job = measurer.bind(metric);
  return suspects_of_metric(measurer.data(), metric, job, failure);
}

/// The columns that the suite says tell its rows apart.
Names declared_key(const Suite& suite) {
  if (!suite.facts.key.empty()) return suite.facts.key;
  for (const Check& check : suite.checks) {
    if (check.metric().is("primary_key")) return check.metric().columns();
    if (!check.key_columns().empty()) return check.key_columns();
  }
  return {};
}

}  // namespace

std::vector<ExampleRow> examples_of(const Failure& failure, SuiteMeasurer& measurer) {
  const Check* check = check_of(failure, measurer);
  const std::optional<Suspects> suspects =
      check != nullptr && check->examples > 0 ? suspects_of(failure, measurer) : std::nullopt;
  if (!suspects) return {};
  const Suite& suite = measurer.suite();
  return find_examples(
      measurer.data(), measurer.slicing_of(*check), *suspects,
      {suite.pseudonyms.revealed(failure.segment), declared_key(suite), check->examples, suite.unshown_columns()});
}

std::optional<Hotspot> hotspot_of(const IncidentView& incident, SuiteMeasurer& measurer) {
  const bool is_of_rows = incident.lead().aspect == Aspect::rows || incident.lead().aspect == Aspect::lost_value;
  const std::optional<Source>& source = measurer.suite().source;
  if (!source || !incident.extent.segment.empty()) return std::nullopt;
  if (is_of_rows) {
    const auto named =
        std::ranges::find_if(incident.incident.failures, [](const Failure& one) { return !one.part.empty(); });
    return named != incident.incident.failures.end() ? std::optional{Hotspot{.segment = named->part, .is_all = false}}
                                                     : std::nullopt;
  }
  // Who switches examples off for an incremental source wants no scan of all its files.
  const bool may_quote_cells = source->show_values;
  if (source->incremental && !may_quote_cells) return std::nullopt;
  std::vector<const Failure*> failures{&incident.lead()};
  for (const Failure& failure : incident.incident.failures) {
    if (&failure != failures[0]) failures.push_back(&failure);
  }
  std::size_t searches = 0;
  for (const Failure* failure : failures) {
    const std::optional<Suspects> suspects = failure->segment.empty() ? suspects_of(*failure, measurer) : std::nullopt;
    if (!suspects) continue;
    if (auto found = find_hotspot(measurer.data(), measurer.slicing_of(*check_of(*failure, measurer)), *suspects,
                                  may_quote_cells))
      return found;
    if (++searches == k_most_searches) break;
  }
  return std::nullopt;
}

}  // namespace tidemark
