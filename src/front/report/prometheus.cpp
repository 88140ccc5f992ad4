// Prometheus's text format, without timestamps, which the textfile collector refuses.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/time.hpp"
#include "front/report/markup.hpp"
#include "front/report/output.hpp"
#include "logic/model/status.hpp"

namespace tidemark {
namespace {

constexpr const char* k_status_help = "0 pass, 1 learning, 2 warn, 3 fail, 4 error.";

std::string label_pair(const std::string& name, const std::string& value) {
  return fmt::format("{}=\"{}\"", name, replace_all(replace_all(markup_safe(value), "\\", "\\\\"), "\"", "\\\""));
}

std::string with_tags(Names pairs, const Node& tags) {
  std::set<std::string> taken;
  for (const auto& [tag, value] : tags.map()) {
    std::string name = "tag_" + tag;
    std::ranges::replace_if(name, std::not_fn(is_word), '_');
    while (!taken.insert(name).second) name += '_';
    pairs.push_back(label_pair(name, value.text()));
  }
  return join(pairs, ",");
}

std::string check_labels(const Node& check) {
  return with_tags({label_pair("suite", check["suite"].text()), label_pair("check", check["name"].text()),
                    label_pair("metric", check["metric"].text())},
                   check["tags"]);
}

/// With the run's tags, since a collector keeps only one of two samples that have the same labels.
std::map<std::string, std::string> suite_labels_by_file(const Node& document) {
  std::map<std::string, std::string> labels;
  for (const Node& run : document["runs"].list()) {
    Node tags = run["tags"];
    if (tags["dataset"] == run["suite"]) tags.erase("dataset");
    labels[run["file"].text()] = with_tags({label_pair("suite", run["suite"].text())}, tags);
  }
  return labels;
}

/// By their labels.
using Samples = std::map<std::string, double>;

std::string gauge(const std::string& name, const std::string& help, const Samples& samples) {
  std::string text;
  for (const auto& [labels, value] : samples) {
    if (std::isfinite(value)) text += fmt::format("tidemark_{}{{{}}} {}\n", name, labels, exact_number(value));
  }
  return text.empty() ? "" : fmt::format("# HELP tidemark_{0} {1}\n# TYPE tidemark_{0} gauge\n{2}", name, help, text);
}

}  // namespace

std::string render_prometheus(const Node& document) {
  Samples worst;
  Samples finished;
  const std::map<std::string, std::string> suites = suite_labels_by_file(document);
  std::map<std::string, Samples> of_checks;
  for (const Node& check : checks_or_errors(document)) {
    const auto status = static_cast<double>(parse_status(check["status"].text()));
    const bool ran = check["metric"].is_text();
    // A suite that could not be loaded has no name yet.
    const std::string suite =
        ran ? suites.at(check["file"].text())
            : label_pair("suite", (check["file"].is_text() ? check["file"] : check["suite"]).text());
    worst[suite] = std::max(worst[suite], status);
    finished[suite] = std::floor(static_cast<double>(to_millis(clock_now())) / 1000);
    if (!ran) continue;
    const std::string labels = check_labels(check);
    of_checks["status"][labels] = std::max(of_checks["status"][labels], status);
    if (!check["acknowledged"].is_null()) of_checks["acknowledged"][labels] = 1;
    for (const char* key : {"value", "lower", "upper"}) of_checks[key][labels] = check[key].number_or(NAN);
  }
  return gauge("suite_status", std::string{"The worst of the suite's checks: "} + k_status_help, worst) +
         gauge("suite_last_run_timestamp_seconds", "When the suite last ran.", finished) +
         gauge("check_status", k_status_help, of_checks["status"]) +
         gauge("check_acknowledged", "1 for a failure whose incident is acknowledged.", of_checks["acknowledged"]) +
         gauge("check_value", "The value that the check judged.", of_checks["value"]) +
         gauge("check_lower", "The least value that was expected.", of_checks["lower"]) +
         gauge("check_upper", "The greatest value that was expected.", of_checks["upper"]);
}

}  // namespace tidemark
