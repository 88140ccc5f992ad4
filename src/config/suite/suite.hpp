#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/suite/check.hpp"
#include "config/suite/quiet.hpp"
#include "config/suite/target.hpp"
#include "data/place/table_set.hpp"
#include "logic/incident/lineage.hpp"
#include "logic/model/claimant.hpp"
#include "logic/model/pseudonyms.hpp"
#include "logic/watch/schedule.hpp"

namespace tidemark {

/// Has the name of the table, where a source has many.
constexpr const char* k_table_tag = "dataset";
/// Tells apart the sources that one file of rules is run on.
constexpr const char* k_source_tag = "source";

/// What a folder's files say of their feed, where the folder stands for a suite.
struct FolderDates {
  Timestamp newest{};
  Millis longest_gap{};  ///< From one file's date to the next, and at least a period.
};

struct Suite {
  std::string file{};
  std::string name{};
  std::string owner{};  ///< Of the checks that name none, as is the description.
  std::string description{};
  std::optional<Source> source{};    ///< Without one, the suite judges stored series.
  std::optional<TableSet> tables{};  ///< With it, the suite stands for one of each table, and `source` for any of them.
  std::string table{};               ///< Its own, in such a suite of one table.
  FactsByTable per_table{};          ///< Of a suite of many tables.
  std::string dbt{};                 ///< Likewise: the path of its manifest.
  TableFacts facts{};                ///< Of its own table, where its watch looks beyond the night's rows.
  std::map<std::string, Source> parents{};   ///< The tables that those refer to.
  std::shared_ptr<const Lineage> lineage{};  ///< The suites of one source's tables share it.
  std::optional<Error> absence{};            ///< Why the source is known not to be there.
  std::string data_digest{};                 ///< Of which data it reads. Copies of one suite agree in it.
  bool is_nameless = false;                  ///< As Claimant's.
  bool needs_source = false;                 ///< It is a file of rules or a contract, which names none.
  std::string source_name{};                 ///< Of such a file: what its data is called on every night.
  Address repository{};                      ///< Empty if it names none.
  Zone zone{};
  Tags tags{};
  std::optional<Duration> every{};
  std::optional<Duration> lag{};
  std::optional<Duration> span{};
  std::optional<Duration> max_age{};
  std::optional<Duration> lookback{};
  std::optional<Timestamp> learning_ends{};
  std::optional<Timestamp> history_begins{};  ///< Its `since`, where that stands alone.
  std::optional<FolderDates> folder{};
  std::string report_url{};  ///< It may have `{date}` in it.
  Calendar holidays{};
  std::vector<QuietWindow> quiet{};
  std::string time_column{};
  bool slices_each_run = false;   ///< The time column is its own, and not only that of a backfill.
  bool has_dated_tables = false;  ///< `per_table` gives some table a time column.
  std::size_t examples = 0;       ///< Of a check that does not say.
  std::vector<Check> checks{};
  std::vector<Target> notify{};
  Names target_names{};           ///< Known also where the webhooks themselves are not read.
  std::vector<Error> warnings{};  ///< What is allowed, but cannot be meant.
  Pseudonyms pseudonyms{};        ///< It has its key once the suite has met its repository.

  /// In lower case: those that a check without examples is about. No other check may show their cells.
  [[nodiscard]] Names unshown_columns() const;

  [[nodiscard]] const std::string& owner_of(const Check& check) const {
    return check.owner.empty() ? owner : check.owner;
  }
  /// Whether a run is for the last complete period.
  [[nodiscard]] bool awaits_whole_periods() const { return !time_column.empty() || has_dated_tables; }
  [[nodiscard]] Schedule schedule() const { return {zone, every, holidays}; }
  /// Those of its quiet windows that are for its table.
  [[nodiscard]] std::vector<TimeRange> quiet_times() const;
  /// Null if there is none at that time.
  [[nodiscard]] const QuietWindow* quiet_at(Timestamp time) const;
  [[nodiscard]] Claimant claimant() const { return {name, file, data_digest, !table.empty(), is_nameless}; }
  /// Whether the run itself finds the values, rather than judging stored ones.
  [[nodiscard]] bool measures(const Leaf& leaf) const { return source || leaf.pattern; }
  [[nodiscard]] bool measures(const Check& check) const { return source || check.pattern() != nullptr; }
};

/// Commands that send nothing must work without the webhooks' secrets. With `checked`, an unset one is a warning.
enum class Notify { needed, checked, ignored };

/// What the command line puts in place of a suite's own keys.
struct SuiteOverrides {
  std::string source{};
  Node reading{};  ///< Reading options, by their keys.
  std::string timezone{};
  Tags tags{};
  std::string time_column{};
  Notify notify = Notify::needed;
  Tags references{};  ///< Each name with its data.
  /// Called for each leaf that is to be measured, to throw UsageError if an engine would reject its SQL.
  std::function<void(const Leaf&, const Suite&)> check_sql{};
};

/// Reads a suite without touching its data. Throws ManyMistakes, with every mistake that it can find.
[[nodiscard]] Suite load_suite(const std::string& path, SuiteOverrides overrides = {});

/// The data that it reads: paths or globs from where the program runs, which may have `{date}` in them, and URLs.
[[nodiscard]] Names inputs_of(const Suite& suite);

/// The first of the flag, the suite's key, TIDEMARK_REPO and tidemark.db.
[[nodiscard]] Address choose_repository(const std::string& flag, const Suite* suite);

}  // namespace tidemark
