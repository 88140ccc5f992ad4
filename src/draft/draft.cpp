#include "draft/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analyzer/measure.hpp"
#include "core/files.hpp"
#include "core/location.hpp"

namespace tidemark {
namespace {

constexpr double k_rows_for_statistics = 30;  // With fewer, a share or a mean says little of the next file's.
constexpr std::size_t k_most_of_a_kind = 5;
constexpr double k_most_categories = 30;

struct Profile {
  const Column* column;
  double completeness = 0;
  double distinct = 0;
  double mean = k_no_value;
};

Metric metric_of(const char* type, const Column& column) {
  const Node mapping = Node::Map{{"type", type}, {"column", column.name}};
  return Metric::parse({mapping, "", "metric"});
}

bool is_named_like_key(const std::string& name) {
  const std::string folded = lower(name);
  for (const std::string word : {"id", "key", "uuid", "number", "no", "code", "sku"}) {
    const std::size_t start = folded.size() - std::min(folded.size(), word.size());
    // The last word of order_id or of OrderId, but not the end of "paid".
    if (folded.ends_with(word) && (start == 0 || !is_letter(name[start - 1]) ||
                                   (name[start] != folded[start] && name[start - 1] == folded[start - 1])))
      return true;
  }
  return false;
}

class Drafter {
 public:
  explicit Drafter(Dataset& data) {
    Usage every_column;
    for (const Column& column : data.columns()) every_column[column.index].as_key = true;
    data.confirm(every_column);
    std::vector<Request> requests{{Metric::named("size")}};
    for (const Column& column : data.columns()) {
      for (const char* type : {"completeness", "count_distinct", "mean"}) requests.push_back({metric_of(type, column)});
    }
    const std::vector<Measured> results = Measurer{data, {.now = clock_now()}}.measure(requests);
    rows_ = results[0].at({}).value;
    if (!(rows_ > 0)) throw Error{{data.name()}, "the data has no rows to learn from", "run init on a typical file"};
    for (const Column& column : data.columns()) {
      const Measured* own = &results[1 + 3 * column.index];
      if (own[0].error) throw Error{*own[0].error};
      profiles_.push_back({&column, own[0].at({}).value, own[1].at({}).value, own[2].at({}).value});
    }
  }

  std::vector<CheckDraft> checks() {
    section("A half-loaded or doubled file. `auto` learns the usual size, with its weekdays and growth.");
    add({{"metric", "size"}, {"expect", "> 0"}, {"anomaly", "auto"}});
    section("Columns that were added, removed or retyped since the last run.");
    add({{"schema", true}});
    const Column* key = find_key();
    if (key != nullptr) {
      section("A missing or duplicated key.");
      line("primary_key", *key, {});
    } else {
      section("No column is a key, so watch the number of rows that are there twice.");
      add({{"metric", "duplicate_row_count"}, {"anomaly", "auto"}});
    }
    each("Columns that are always filled in.", profiles_.size(), [&](const Profile& profile) {
      return profile.completeness == 1 && profile.column != key &&
             line("completeness", *profile.column, {{"expect", 1}});
    });
    each("Columns that are sometimes empty: never much emptier than now, and no sudden change.", profiles_.size(),
         [&](const Profile& profile) {
           const double floor = std::floor(profile.completeness * 50) / 100;
           const std::string expect = floor > 0 && rows_ >= k_rows_for_statistics ? fmt::format(">= {}", floor) : "> 0";
           return profile.completeness > 0 && profile.completeness < 1 &&
                  line("completeness", *profile.column, {{"expect", expect}, {"anomaly", "auto"}});
         });
    if (rows_ >= k_rows_for_statistics) statistics();
    return checks_;
  }

  [[nodiscard]] const Column* time_column() const {
    const auto found = std::ranges::find_if(profiles_, [](const Profile& profile) {
      return profile.column->kind() == Kind::time && profile.completeness == 1;
    });
    return found == profiles_.end() ? nullptr : found->column;
  }

 private:
  /// A column can be unique by chance, so it must also be named like a key, come first, or have many rows.
  [[nodiscard]] const Column* find_key() const {
    const Column* first = nullptr;
    for (const auto& [column, completeness, distinct, mean] : profiles_) {
      const bool may_identify = column->kind() == Kind::text || (column->kind() == Kind::number && column->guess.whole);
      if (completeness < 1 || distinct < rows_) continue;
      if (is_named_like_key(column->name)) return column;
      if (first == nullptr && may_identify && (column->index == 0 || rows_ >= 10 * k_rows_for_statistics))
        first = column;
    }
    return first;
  }

  void statistics() {
    each("Amounts that jump, as after a change of unit or currency.", k_most_of_a_kind, [&](const Profile& profile) {
      const bool identifies =
          is_named_like_key(profile.column->name) || (profile.column->guess.whole && profile.distinct == rows_);
      return !std::isnan(profile.mean) && !identifies &&
             line("mean", *profile.column, {{"anomaly", "auto"}, {"level", "warning"}});
    });
    each("Categories whose mix shifts.", k_most_of_a_kind, [&](const Profile& profile) {
      const bool categorical = profile.column->kind() == Kind::text && profile.distinct > 1 &&
                               profile.distinct <= std::min(k_most_categories, rows_ / 10);
      if (categorical) add({{"drift", profile.column->name}, {"level", "warning"}});
      return categorical;
    });
  }

  void section(const char* comment) { comment_ = comment; }

  void add(Node::Map keys) { checks_.push_back({std::move(keys), std::exchange(comment_, {})}); }

  bool line(const char* type, const Column& column, Node::Map tests) {
    tests.emplace(tests.begin(), "metric", metric_of(type, column).text());
    add(std::move(tests));
    return true;
  }

  /// A section with a check for up to `most` columns, or no section if `write` takes none.
  template <class Write>
  void each(const char* comment, std::size_t most, const Write& write) {
    section(comment);
    std::size_t written = 0;
    for (const Profile& profile : profiles_) written += written < most && write(profile) ? 1 : 0;
  }

  double rows_ = 0;
  std::vector<Profile> profiles_;
  std::vector<CheckDraft> checks_;
  std::string comment_;
};

Node source_node(const DraftOptions& options) {
  if (options.reading.is_null()) return options.source_path;
  Node::Map keys = options.reading.map();
  keys.emplace(keys.begin(), is_url(options.source_path) ? "url" : "path", options.source_path);
  return keys;
}

/// The file's name up to a year or a wildcard, so that orders-2026-03-09.csv is `orders`. Or else the suite's or the
/// folder's.
std::string dataset_name(const DraftOptions& options) {
  for (const std::string& path : {options.source_path, options.suite_path, folder_of(options.source_path)}) {
    std::string name = file_stem(path);
    const auto year =
        std::search_n(name.begin(), name.end(), 4, true, [](char c, bool /*wanted*/) { return is_digit(c); });
    name.resize(std::min(name.find_first_of("*?[{."), static_cast<std::size_t>(year - name.begin())));
    name.erase(name.find_last_not_of("-_ ") + 1);
    if (!name.empty()) return name;
  }
  return "data";
}

}  // namespace

SuiteDraft draft_suite(Dataset& data, const DraftOptions& options) {
  Drafter drafter{data};
  const DatabaseRows* rows = data.source().database();
  SuiteDraft draft{{{"dataset", rows == nullptr || rows->table.empty() ? dataset_name(options) : rows->table,
                     "Run it each night with `tidemark verify`. The keys are in `man tidemark-suite`."},
                    {"source", source_node(options), "For a new file each day, put {date} in the path."},
                    {"repository", "tidemark.db"},
                    {"every", "1d"}},
                   drafter.checks()};
  if (data.engine().zone().name() != "UTC") draft.settings.push_back({"timezone", data.engine().zone().name()});
  if (const Column* time = drafter.time_column()) {
    draft.settings.push_back(
        {.comment = "If the source holds many days, uncomment this. Each run then measures one day of it, and\n"
                    "`tidemark backfill` gives the checks their history at once.\ntime_column: " +
                    time->name});
  }
  return draft;
}

}  // namespace tidemark
