#include "front/report/verify_report.hpp"

#include "base/mistakes.hpp"
#include "base/time.hpp"
#include "front/report/page.hpp"
#include "front/report/verify_text.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

Node check_node(const ShownCheck& check) {
  Node node = Node::Map{{"suite", check.suite},
                        {"name", check.name},
                        {"metric", check.series.metric},
                        {"tags", tags_to_node(check.series.tags)},
                        {"time", iso_time(check.time)},
                        {"status", status_name(check.status)},
                        {"value", check.value},
                        {"lower", check.lower},
                        {"upper", check.upper},
                        {"history_points", check.history_points},
                        {"message", check.message + (check.next_step.empty() ? "" : "; " + check.next_step)}};
  node.entry("file") = check.where.file;
  if (check.where.line > 0) node.entry("line") = check.where.line;
  if (check.broken_rows > 0) node.entry("broken_rows") = check.broken_rows;
  if (!check.examples.empty()) node.entry("examples") = Node::List{check.examples.begin(), check.examples.end()};
  for (const ExampleRow& row : check.example_rows) node.entry("example_rows").push(row.node());
  if (!check.metrics.is_null()) node.entry("metrics") = check.metrics;
  if (!check.labels.empty()) node.entry("labels") = tags_to_node(check.labels);
  if (!check.owner.empty()) node.entry("owner") = check.owner;
  if (!check.incident.empty()) node.entry("incident") = check.incident;
  if (check.is_acknowledged) node.entry("acknowledged") = true;
  if (check.is_quiet) node.entry("quiet") = true;
  if (check.nature) node.entry("nature") = nature_name(*check.nature);
  return node;
}

Node::List incident_nodes(const std::vector<ShownIncident>& incidents) {
  Node::List nodes;
  for (const ShownIncident& incident : incidents) nodes.push_back(shown_node(incident));
  return nodes;
}

}  // namespace

Output verify_output(Verification verification, const VerifyOptions& options, const FailOn& fail_on) {
  Node::List checks;
  for (const ShownCheck& check : verification.checks) checks.push_back(check_node(check));
  Output output{
      .document = Node::Map{{"status", status_name(verification.status)},
                            {"time", iso_time(verification.time)},
                            {"repository_created", verification.repository_created},
                            {"labels", tags_to_node(options.labels)}},
      .rows = "checks",
      .columns = {"time", "suite", "name", "metric", "status", "value", "lower", "upper", "history_points", "message"},
      .notices = verification.notices,
      .errors = verification.errors};
  for (const auto& [suite, file, tags] : verification.runs)
    output.document.entry("runs").push(Node::Map{{"suite", suite}, {"file", file}, {"tags", tags_to_node(tags)}});
  output.document.entry("incidents") = incident_nodes(verification.incidents);
  output.document.entry("resolved") = incident_nodes(verification.resolved);
  output.document.entry("checks") = std::move(checks);
  output.document.entry("fail_on") = fail_on.word();
  if (verification.rows)
    output.document.entry("rows") =
        Node::Map{{"failing", verification.rows->failing}, {"passing", verification.rows->passing}};
  Page page{.overview = std::move(verification.overview)};
  if (verification.checks.front().suite == verification.checks.back().suite)
    page.title = verification.checks.front().suite;
  std::vector<ShownIncident>& shown = page.overview.incidents = verification.incidents;
  shown.insert(shown.end(), verification.resolved.begin(), verification.resolved.end());
  output.page = std::make_shared<Page>(std::move(page));
  output.text = [kept = std::move(verification), options](bool colour) { return verify_text(kept, options, colour); };
  return output;
}

}  // namespace tidemark
