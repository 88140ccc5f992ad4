#include "repository/json_store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <thread>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/status.hpp"
#include "core/tags.hpp"
#include "repository/deequ.hpp"
#include "repository/memory_store.hpp"
#include "repository/records.hpp"

namespace tidemark {
namespace {

constexpr int k_version = 1;
constexpr std::size_t k_limit_mb = 512;
constexpr Millis k_wait = std::chrono::minutes{2};

// What Deequ wrote beyond our model is kept in records of kind "deequ", so that it survives a rewrite and a copy:
// on a metric's series, the entry as written, where encoding the point would not give it back;
constexpr const char* k_as_written = "entry";
// and on the run's series, the result with only the entries and keys that we do not understand.
constexpr const char* k_remainder = "result";

bool same_point(const StoredPoint& a, const StoredPoint& b) {
  return Node{a.value} == Node{b.value} && a.structure == b.structure;
}

Node bound(double value) { return std::isfinite(value) ? Node{value} : Node{}; }

/// One element of the file: all that has the same time and tags.
struct FileResult {
  Node remainder;
  Node::List entries;
  Node ours;
};

class JsonStore final : public MemoryStore {
 public:
  explicit JsonStore(std::string path) : path_{std::move(path)} {}

  void begin(Access access) override {
    std::unique_ptr<Descriptor> lock = access == Access::write ? take_lock() : nullptr;
    clear();
    if (file_exists(path_)) load();
    take_changed();
    lock_ = std::move(lock);
  }

  void commit() override {
    if (lock_ && (take_changed() || !file_exists(path_))) {
      const std::string text = stored_json(document(), true) + "\n";
      if (text.size() > k_limit_mb << 20U) {
        throw Error{{path_},
                    fmt::format("the repository would grow past the limit of {} MB", k_limit_mb),
                    "prune it, or move to SQLite with tidemark repo copy"};
      }
      check_json_size(text, path_);
      replace_file(path_, text, true);
    }
    lock_.reset();
  }

  void rollback() noexcept override { lock_.reset(); }

 private:
  /// On a file of its own, since a commit replaces the repository's. Readers need none.
  [[nodiscard]] std::unique_ptr<Descriptor> take_lock() const {
    auto lock = std::make_unique<Descriptor>(
        ::open((canonical_path(path_) + ".lock").c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666));
    if (lock->number() < 0) throw_system_error(path_, "lock");
    const auto deadline = std::chrono::steady_clock::now() + k_wait;
    while (::flock(lock->number(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) throw_system_error(path_, "lock");
      if (std::chrono::steady_clock::now() > deadline) {
        throw Error{{path_},
                    "another process has kept the repository locked for two minutes",
                    "run again when it has finished"};
      }
      std::this_thread::sleep_for(Millis{5});
    }
    return lock;
  }

  void load() {
    const std::string text = read_file(path_, k_limit_mb);
    double newest = 0;
    try {
      const Node results = parse_json(text, path_);
      if (!results.is_list()) throw Error{{}, "it is not a list of results"};
      for (const Node& result : results.list()) newest = std::max(newest, result["tidemark"]["version"].number_or(0));
      if (newest <= k_version)
        std::ranges::for_each(results.list(), [this](const Node& result) { load_result(result); });
    } catch (const Error& problem) {
      throw Error{{path_, problem.where.line},
                  fmt::format("this is not a repository, or it is damaged: {}", problem.what()),
                  "check the path, or restore the file from a backup; it was left as it is"};
    }
    if (newest > k_version) {
      throw Error{
          {path_},
          fmt::format("the repository has format version {}, which is newer than this program's {}", newest, k_version),
          "upgrade tidemark"};
    }
  }

  void load_result(const Node& result) {
    const Node& date = result["resultKey"]["dataSetDate"];
    if (!(std::abs(date.number_or(k_no_value)) < 9e15)) throw Error{{}, "a result has no sound resultKey"};
    const Timestamp time = from_millis(date.number());
    const Tags tags = tags_from_node(result["resultKey"]["tags"]);
    load_ours(result["tidemark"], time, tags);  // First: what Deequ has added since is the newer.

    const auto run = series_id({}, tags);
    const Node earlier = run ? latest_record(*this, *run, kind::k_deequ, k_remainder, {time, time}) : Node{};
    Node::List unknown = earlier["analyzerContext"]["metricMap"].list();
    std::map<SeriesId, const Node*> seen;
    for (const Node& entry : result["analyzerContext"]["metricMap"].list()) {
      const auto decoded = decode_deequ(entry, time);
      if (!decoded) {
        unknown.push_back(entry);
        continue;
      }
      const SeriesId id = add_series(decoded->metric, tags);
      // Deequ drops some filters as it writes, so two entries can look alike. As for Deequ, the later one counts.
      if (const Node* twin = std::exchange(seen[id], &entry)) unknown.push_back(*twin);
      put_points(id, {&decoded->point, 1});
      if (encode_deequ(decoded->metric, decoded->point) != entry)
        put_record(id, {kind::k_deequ, k_as_written, time, stored_json(entry)});
    }
    Node remainder = Node::Map{};
    for (const auto& [key, value] : result.map()) {
      if (key != "tidemark" && key != "resultKey") remainder.entry(key) = value;
    }
    remainder.entry("analyzerContext").entry("metricMap") = unknown;
    const bool only_ours = !seen.empty() || result["tidemark"].map().size() > 1;
    if (!unknown.empty() || remainder.map().size() > 1 || remainder["analyzerContext"].map().size() > 1 || !only_ours) {
      put_record(add_series({}, tags), {kind::k_deequ, k_remainder, time, stored_json(remainder)});
    }
  }

  void load_ours(const Node& ours, Timestamp time, const Tags& tags) {
    const auto series_of = [&](const Node& row) { return add_series(Metric::named(row["metric"].text()), tags); };
    for (const Node& row : ours["points"].list()) {
      const Node& value = row["value"];
      const StoredPoint point{time, value.is_map() ? k_no_value : value.number(),
                              value.is_map() ? stored_json(value) : ""};
      put_points(series_of(row), {&point, 1});
    }
    for (const Node& row : ours["verdicts"].list()) {
      put_verdict(series_of(row),
                  {time, row["suite"].text(), row["check"].text(), parse_status(row["status"].text()),
                   row["lower"].number_or(-k_infinity), row["upper"].number_or(k_infinity), row["message"].text()});
    }
    for (const Node& row : ours["records"].list())
      put_record(series_of(row), {row["kind"].text(), row["name"].text(), time, stored_json(row["body"])});
  }

  void gather(const Series& series, std::map<std::pair<Timestamp, Tags>, FileResult>& results) {
    const Metric metric = Metric::named(series.metric);
    const auto at = [&](Timestamp time) -> FileResult& { return results[{time, series.tags}]; };
    for (const StoredPoint& point : points(series.id, {}, k_all)) {
      const Node written = latest_record(*this, series.id, kind::k_deequ, k_as_written, {point.time, point.time});
      const auto original = decode_deequ(written, point.time);
      if (const auto entry = original && same_point(original->point, point) ? written : encode_deequ(metric, point)) {
        at(point.time).entries.push_back(*entry);
      } else {
        at(point.time)
            .ours.entry("points")
            .push(Node::Map{{"metric", series.metric},
                            {"value", point.structure.empty() ? Node{point.value} : parse_json(point.structure)}});
      }
    }
    for (const StoredVerdict& verdict : verdicts(series.id, {})) {
      at(verdict.time)
          .ours.entry("verdicts")
          .push(Node::Map{{"metric", series.metric},
                          {"suite", verdict.suite},
                          {"check", verdict.check},
                          {"status", status_name(verdict.status)},
                          {"lower", bound(verdict.lower)},
                          {"upper", bound(verdict.upper)},
                          {"message", verdict.message}});
    }
    for (const Record& record : records(series.id, {}, {}, {}, k_all)) {
      if (record.kind != kind::k_deequ) {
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

  Node document() {
    std::map<std::pair<Timestamp, Tags>, FileResult> results;
    for (const Series& series : find_series(nullptr, {})) gather(series, results);
    Node::List written;
    for (auto& [key, result] : results) {
      Node node = Node::Map{
          {"resultKey", Node::Map{{"dataSetDate", to_millis(key.first)}, {"tags", tags_to_node(key.second)}}}};
      for (const auto& [name, value] : result.remainder.map()) node.entry(name) = value;
      Node& entries = node.entry("analyzerContext").entry("metricMap");
      if (entries.is_null()) entries = Node::List{};
      for (Node& entry : result.entries) entries.push(std::move(entry));
      result.ours.entry("version") = k_version;
      node.entry("tidemark") = std::move(result.ours);
      written.push_back(std::move(node));
    }
    return written;
  }

  std::string path_;
  std::unique_ptr<Descriptor> lock_;
};

}  // namespace

std::unique_ptr<Store> open_json_store(const std::string& path) { return std::make_unique<JsonStore>(path); }

}  // namespace tidemark
