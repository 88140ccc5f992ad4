// The tests that compare a table of values with earlier ones.

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "logic/rule/tests.hpp"
#include "logic/rule/value_tables.hpp"

namespace tidemark {
namespace {

std::size_t structures_needed(const Evidence& evidence, std::size_t usually) {
  return std::max<std::size_t>(1, evidence.min_points.value_or(usually));
}

}  // namespace

SchemaTest SchemaTest::parse(const Setting& setting, const TestSite& /*site*/) { return {SchemaRule::parse(setting)}; }

Finding SchemaTest::hold(const Evidence& evidence) const {
  const std::span<const Node> earlier = evidence.earlier_structures;
  if (const std::size_t needed = structures_needed(evidence, 1); earlier.size() < needed)
    return still_learning(earlier.size(), needed);
  const SchemaRule::Changes changes = rule.compare(earlier, evidence.structure, evidence.is_last_coarse);
  const bool failed = !changes.forbidden.empty();
  return {.status = failed ? Status::fail : Status::pass,
          .reason = failed ? Reason::schema_changed : Reason::within,
          .history_points = earlier.size(),
          .message =
              changes.text.empty() ? counted(evidence.structure.map().size(), "column") + ", unchanged" : changes.text,
          .columns = changes.forbidden};
}

DriftTest DriftTest::parse(const Setting& setting, const TestSite& /*site*/) {
  DriftTest test;
  if (setting["threshold"].given()) test.rule.threshold = setting["threshold"].number_in(0, 1);
  return test;
}

Finding DriftTest::hold(const Evidence& evidence) const {
  const std::span<const Node> earlier = evidence.earlier_structures;
  if (const std::size_t needed = structures_needed(evidence, 3); earlier.size() < needed)
    return still_learning(earlier.size(), needed);
  std::vector<Node> nights{earlier.begin(), earlier.end()};
  nights.push_back(evidence.structure);
  std::set<std::string> shared = shared_labels(evidence.metric, nights.back());
  shared.merge(shared_labels(evidence.metric, earlier.back()));
  nights = with_known_labels(std::move(nights), evidence.key);
  const DriftRule::Drift drift = rule.compare(std::span{nights}.first(earlier.size()), nights.back(), shared);
  Finding finding{.value = drift.distance,
                  .upper = drift.limit,
                  .history_points = earlier.size(),
                  .message = fmt::format("{:.1f}% of the rows moved, expected at most {:.1f}%", 100 * drift.distance,
                                         100 * drift.limit)};
  if (drift.distance > drift.limit) {
    finding.status = Status::fail;
    finding.reason = Reason::drifted;
    finding.by_history = true;
    finding.message += ": " + drift.moved;
  }
  return finding;
}

}  // namespace tidemark
