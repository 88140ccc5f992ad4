#include "history/deequ/json_format.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "base/json.hpp"
#include "history/deequ/deequ.hpp"
#include "history/ledger/records.hpp"
#include "history/ledger/roster.hpp"
#include "history/legacy/format_1.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

// What Deequ wrote beyond our model is kept in records of kind "deequ", so that it survives a rewrite and a copy:
// on a metric's series, the entry as written, where encoding the point would not give it back;
constexpr const char* k_as_written = "entry";
// and on the run's series, the result with only the entries and keys that we do not understand.
constexpr const char* k_remainder = "result";

bool same_point(const StoredPoint& a, const StoredPoint& b) {
  return Node{a.value} == Node{b.value} && a.structure == b.structure;
}

Node bound(double value) { return std::isfinite(value) ? Node{value} : Node{}; }

/// The body of the record that Deequ's result at `time` has under `name`, or null.
Node kept_from_deequ(Store& store, SeriesId series, const char* name, Timestamp time) {
  const std::vector<Record> found = store.records(series, k_deequ_kind, name, {time, time}, 1);
  return found.empty() ? Node{} : parse_json(found[0].body);
}

StoredVerdict verdict_from_node(const Node& row, Timestamp time) {
  StoredVerdict verdict{.time = time,
                        .check = {row["suite"].text(), row["check"].text()},
                        .check_name = row[row["title"].is_text() ? "title" : "check"].text(),
                        .status = parse_status(row["status"].text()),
                        .value = row["value"].number_or(k_no_value),
                        .expected = row["expected"].number_or(k_no_value),
                        .lower = row["lower"].number_or(-k_infinity),
                        .upper = row["upper"].number_or(k_infinity),
                        .message = row["message"].text()};
  if (row["score"].is_number()) verdict.score = row["score"].number();
  verdict.reason = row["reason"].is_text() ? parse_reason(row["reason"].text())
                                           : reason_in_format_1(verdict.status, verdict.message);
  return verdict;
}

Node verdict_to_node(const std::string& metric, const StoredVerdict& verdict) {
  Node row = Node::Map{{"metric", metric},
                       {"suite", verdict.check.suite},
                       {"check", verdict.check.key},
                       {"status", status_name(verdict.status)},
                       {"reason", std::string{reason_name(verdict.reason)}},
                       {"lower", bound(verdict.lower)},
                       {"upper", bound(verdict.upper)},
                       {"message", verdict.message}};
  if (verdict.check_name != verdict.check.key) row.entry("title") = verdict.check_name;
  if (std::isfinite(verdict.value)) row.entry("value") = verdict.value;
  if (std::isfinite(verdict.expected)) row.entry("expected") = verdict.expected;
  if (verdict.score) row.entry("score") = bound(*verdict.score);
  return row;
}

/// One element of the file: all that has the same time and tags.
struct FileResult {
  Node remainder;
  Node::List entries;
  Node ours;
};

void load_ours(Store& store, const Node& ours, Timestamp time, const Tags& tags) {
  const auto series_of = [&](const Node& row) { return store.add_series(Metric::named(row["metric"].text()), tags); };
  for (const Node& row : ours["points"].list()) {
    const Node& value = row["value"];
    const StoredPoint point{time, value.is_map() ? k_no_value : value.number(),
                            value.is_map() ? stored_json(value) : ""};
    store.put_points(series_of(row), {&point, 1});
  }
  for (const Node& row : ours["verdicts"].list()) store.put_verdict(series_of(row), verdict_from_node(row, time));
  for (const Node& row : ours["records"].list())
    store.put_record(series_of(row), {row["kind"].text(), row["name"].text(), time, stored_json(row["body"])});
}

/// Deequ picks results by some of their tags, and would take a segment for one more run of its total.
bool is_segment_of_a_run(Store& store, const Series& series, const std::vector<Series>& runs) {
  const std::vector<Record> owners = store.records(series.id, Owner::k_kind, {}, {}, 1);
  bool is_below_a_run = false;
  for (const Series& run : owners.empty() ? std::span<const Series>{} : runs) {
    if (!has_tags(series.tags, run.tags) || store.records(run.id, Roster::k_kind, owners[0].name, {}, 1).empty())
      continue;
    if (run.tags == series.tags) return false;
    is_below_a_run = true;
  }
  return is_below_a_run;
}

/// Deequ tells two compliances apart by a list of columns, which only its own entries know.
std::optional<Node> entry_like(const Node& model, const Metric& metric, const StoredPoint& point) {
  std::optional<Node> entry = encode_deequ(metric, point);
  if (entry && metric.is("compliance") && model.is_map()) entry->entry("analyzer") = model["analyzer"];
  return entry;
}

void gather(Store& store, const Series& series, bool is_for_deequ,
            std::map<std::pair<Timestamp, Tags>, FileResult>& results) {
  const std::vector<Record> last_written = store.records(series.id, k_deequ_kind, k_as_written, {}, 1);
  const Node model = last_written.empty() ? Node{} : parse_json(last_written[0].body);
  const Metric metric = Metric::named(series.metric);
  const auto at = [&](Timestamp time) -> FileResult& { return results[{time, series.tags}]; };
  for (const StoredPoint& point : store.points(series.id, {}, k_all)) {
    const Node written = kept_from_deequ(store, series.id, k_as_written, point.time);
    const auto original = decode_deequ(written, point.time);
    const std::optional<Node> entry = original && same_point(original->point, point) ? written
                                      : is_for_deequ                                 ? entry_like(model, metric, point)
                                                                                     : std::nullopt;
    if (entry) {
      at(point.time).entries.push_back(*entry);
    } else {
      at(point.time)
          .ours.entry("points")
          .push(Node::Map{{"metric", series.metric},
                          {"value", point.structure.empty() ? Node{point.value} : parse_json(point.structure)}});
    }
  }
  for (const StoredVerdict& verdict : store.verdicts(series.id, {}))
    at(verdict.time).ours.entry("verdicts").push(verdict_to_node(series.metric, verdict));
  for (const Record& record : store.records(series.id, {}, {}, {}, k_all)) {
    if (record.kind != k_deequ_kind) {
      at(record.time)
          .ours.entry("records")
          .push(Node::Map{{"metric", series.metric},
                          {"kind", record.kind},
                          {"name", record.name},
                          {"body", parse_json(record.body)}});
    } else if (record.name == k_remainder) {
      at(record.time).remainder = parse_json(record.body);
    }
  }
}

}  // namespace

void load_result(Store& store, const Node& result) {
  const Node& date = result["resultKey"]["dataSetDate"];
  if (!(std::abs(date.number_or(k_no_value)) < 9e15)) throw Error{{}, "a result has no sound resultKey"};
  const Timestamp time = from_millis(date.number());
  const Tags tags = tags_from_node(result["resultKey"]["tags"]);
  load_ours(store, result["tidemark"], time, tags);  // First: what Deequ has added since is the newer.

  const auto run = store.series_id({}, tags);
  const Node earlier = run ? kept_from_deequ(store, *run, k_remainder, time) : Node{};
  Node::List unknown = earlier["analyzerContext"]["metricMap"].list();
  std::map<SeriesId, const Node*> seen;
  for (const Node& entry : result["analyzerContext"]["metricMap"].list()) {
    const auto decoded = decode_deequ(entry, time);
    if (!decoded) {
      unknown.push_back(entry);
      continue;
    }
    const SeriesId id = store.add_series(decoded->metric, tags);
    // Deequ drops some filters as it writes, so two entries can look alike. As for Deequ, the later one counts.
    if (const Node* twin = std::exchange(seen[id], &entry)) unknown.push_back(*twin);
    store.put_points(id, {&decoded->point, 1});
    if (encode_deequ(decoded->metric, decoded->point) != entry)
      store.put_record(id, {k_deequ_kind, k_as_written, time, stored_json(entry)});
  }
  Node remainder = Node::Map{};
  for (const auto& [key, value] : result.map()) {
    if (key != "tidemark" && key != "resultKey") remainder.entry(key) = value;
  }
  remainder.entry("analyzerContext").entry("metricMap") = unknown;
  const bool only_ours = !seen.empty() || result["tidemark"].map().size() > 1;
  if (!unknown.empty() || remainder.map().size() > 1 || remainder["analyzerContext"].map().size() > 1 || !only_ours) {
    store.put_record(store.add_series({}, tags), {k_deequ_kind, k_remainder, time, stored_json(remainder)});
  }
}

Node results_of(Store& store) {
  std::map<std::pair<Timestamp, Tags>, FileResult> results;
  const Metric no_metric;
  const std::vector<Series> runs = store.find_series(&no_metric, {});
  for (const Series& series : store.find_series(nullptr, {}))
    gather(store, series, !is_segment_of_a_run(store, series, runs), results);
  Node::List written;
  for (auto& [key, result] : results) {
    Node node =
        Node::Map{{"resultKey", Node::Map{{"dataSetDate", to_millis(key.first)}, {"tags", tags_to_node(key.second)}}}};
    for (const auto& [name, value] : result.remainder.map()) node.entry(name) = value;
    Node& entries = node.entry("analyzerContext").entry("metricMap");
    if (entries.is_null()) entries = Node::List{};
    for (Node& entry : result.entries) entries.push(std::move(entry));
    result.ours.entry("version") = k_format_version;
    node.entry("tidemark") = std::move(result.ours);
    written.push_back(std::move(node));
  }
  return written;
}

}  // namespace tidemark
