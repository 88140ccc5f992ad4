#include "front/app/aftermath.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "history/store/retrying.hpp"
#include "night/judge/series_inputs.hpp"
#include "night/notify/outbox.hpp"
#include "night/run/row_search.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_incidents_with_hotspots = 5;
constexpr std::size_t k_results_with_examples = 10;

Names matches_of(const Suite& suite, const SeriesResult& one) {
  const auto matches =
      one.findings->matches.find(segment_cells(suite, one.findings->check->by, one.result.series.tags));
  return matches != one.findings->matches.end() ? matches->second : Names{};
}

}  // namespace

bool add_hotspots(Run& run, SuiteMeasurer& measurer, Names& notices) {
  std::vector<const IncidentView*> incidents = run.incidents.seen();
  incidents.resize(std::min(incidents.size(), k_incidents_with_hotspots));
  bool found_any = false;
  for (const IncidentView* view : incidents) {
    try {
      const std::optional<Hotspot> hotspot = hotspot_of(*view, measurer);
      if (hotspot) run.incidents.set_hotspot(view->incident.id, *hotspot);
      found_any = found_any || hotspot;
    } catch (const Error&) {
      // Without the engine's words, which may quote a cell.
      notices.push_back(view->lead().name + ": could not tell where the fault lies, since the query for that failed");
    }
  }
  return found_any;
}

void save_hotspots(const Run& run, Store& store) {
  const Suite& suite = *run.suite;
  write_to(store, [&] {
    Ledger ledger{store};
    const SeriesId series = ledger.add_run_series(suite.tags);
    // Another run of the same period may have come in between.
    std::optional<IncidentNight> night =
        ledger.latest<IncidentNight>(series, suite.name, {run.time.time, run.time.time});
    if (!night) return;
    Node::List located;
    for (Incident& stored : night->incidents.open) {
      const IncidentView* view = run.incidents.with_id(stored.id);
      if (view == nullptr || !view->incident.hotspot) continue;
      stored.hotspot = view->incident.hotspot;
      stored.outgrown = view->incident.outgrown;
      Node& node = located.emplace_back(incident_node(without_private_cells(*view)));
      // The letter has these of the other tables too.
      for (const char* key : {"checks", "status", "nature"}) node.erase(key);
    }
    ledger.put(series, *night);
    amend_untried(ledger, {suite.name, suite.tags}, located);
  });
}

void add_examples(const Run& run, std::vector<SeriesResult>& results, SuiteMeasurer& measurer, Names& notices) {
  std::size_t searched = 0;
  std::set<const IncidentView*> illustrated;
  for (SeriesResult& one : results) {
    if (!is_failure(one.result.status) || searched == k_results_with_examples) continue;
    const IncidentView* view = run.incidents.of(one.failure);
    const Failure& failure = *std::ranges::find(view->incident.failures, one.failure, &Failure::id);
    // A watch's signals show the same rows, and none is at fault for being in a short file.
    if (failure.is_signal() &&
        (illustrated.contains(view) || view->extent.subjects.empty() || view->lead().aspect == Aspect::lost_value))
      continue;
    try {
      one.result.example_rows = examples_of(failure, measurer);
    } catch (const Error&) {
      notices.push_back(one.result.name + ": found no examples, since the query for them failed");
      ++searched;
    }
    for (const ExampleRow& row : one.result.example_rows) one.result.examples.push_back(row.text());
    if (one.findings->check->pattern() != nullptr) one.result.examples = matches_of(*run.suite, one);
    if (one.result.examples.empty()) continue;
    ++searched;
    illustrated.insert(view);
    if (one.report) one.report->examples = one.result.examples;
  }
}

}  // namespace tidemark
