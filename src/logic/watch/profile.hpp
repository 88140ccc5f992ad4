#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "base/node.hpp"
#include "base/text.hpp"
#include "logic/model/kind.hpp"
#include "logic/model/nature.hpp"
#include "logic/model/personal.hpp"
#include "logic/watch/learnt_rule.hpp"
#include "logic/watch/past/breach.hpp"
#include "logic/watch/past/look_back.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

// What a watch remembers of one night. It depends on the data alone, so that any later rule can judge it.
// Counts are those of the sample, unless they are called exact.

/// A value or a shape, with how many cells have it.
struct Frequent {
  TextId id = 0;
  double count = 0;
  std::optional<std::string> text{};  ///< Nothing if it is long, or must not be shown.
};

struct Quantiles {
  double lowest = 0;
  double low = 0;  ///< The first decile.
  double median = 0;
  double high = 0;  ///< The last decile.
  double highest = 0;
};

/// Of the cells that are numbers.
struct NumberSummary {
  double count = 0;
  double zeros = 0;
  double negatives = 0;
  double whole = 0;
  double decimals = 0;          ///< The mean number of digits after the mark, without last zeros.
  double magnitude = 0;         ///< The geometric mean of the absolute values but 0. It is 0 without any.
  double magnitude_spread = 0;  ///< The standard deviation of their logarithms.
  double spread = 0;            ///< From the first decile to the last.
  Quantiles quantiles{};
  double commas = 0;  ///< Written with one, as a decimal mark or between thousands.
};

/// Of the cells that are times. They are in Unix seconds.
struct TimeSummary {
  double count = 0;
  double midnights = 0;
  double early = 0;  ///< The first decile.
  double median = 0;
  double newest = 0;
};

/// Of how the cells are written.
struct TextSummary {
  double padded = 0;
  double non_ascii = 0;
  double garbled = 0;  ///< With the marks of UTF-8 that was read in another encoding.
  double upper = 0;    ///< With capitals and no small letter.
  double lower = 0;
  double numeric = 0;
  double length = 0;               ///< The geometric mean, in characters.
  double length_spread = 0;        ///< The standard deviation of its logarithm.
  std::vector<Frequent> shapes{};  ///< The most frequent first. Köln-12 has the shape Aa-9.
};

struct ColumnProfile {
  std::string name{};
  Kind kind = Kind::empty;  ///< Exact.
  double filled = 0;        ///< Exact.
  double cells = 0;         ///< The sample's filled ones.
  double distinct = 0;
  double placeholders = 0;         ///< Such as N/A, unknown, or only blanks.
  TextId content = 0;              ///< Of all the sample's cells, in any order.
  std::vector<Frequent> values{};  ///< The most frequent first, and equals by their ids.
  std::optional<TextSummary> text{};
  std::optional<NumberSummary> numbers{};
  std::optional<TimeSummary> times{};
  Privacy privacy = Privacy::none;  ///< Known only on its own night, since what is private is not stored.

  [[nodiscard]] bool lists_all_values() const { return static_cast<double>(values.size()) == distinct; }
};

/// Of the whole table, or of one segment.
struct TableProfile {
  double rows = 0;         ///< Exact.
  double fingerprint = 0;  ///< Exact. Of all the rows, in any order.
  double sampled = 0;
  double distinct = 0;     ///< Rows.
  bool all_twice = false;  ///< Each row is there an even number of times.
  std::vector<ColumnProfile> columns{};
  /// The lowest hashes of its rows, in order. Two nights draw them alike, which tells how many rows they share.
  std::vector<std::uint32_t> row_marks{};
  RuleBook rules{};  ///< Of the whole table. These alone also depend on the night before.

  /// `name` is in lower case. Null if there is none.
  [[nodiscard]] const ColumnProfile* column(const std::string& name) const;
};

constexpr std::size_t k_row_marks = 128;

/// A count among a total, such as of the empty cells among the rows.
struct Share {
  double count = 0;
  double of = 0;
};

[[nodiscard]] inline bool is_same_data(const TableProfile& a, const TableProfile& b) {
  return a.rows > 0 && a.rows == b.rows && a.fingerprint == b.fingerprint;
}

/// Of a sample of the rows `before`, those that are changed or gone `after`. Nothing where that cannot be told.
[[nodiscard]] std::optional<Share> changed_rows(const TableProfile& before, const TableProfile& after);

[[nodiscard]] inline TextId key_id(const Names& labels) { return text_id(join(labels, "\x1f")); }

struct KeyRow {
  TextId id = 0;
  Names labels{};  ///< One for each column of the key. None where cells must not be kept.
  double rows = 0;
  std::vector<double> numbers{};  ///< NaN for an empty cell.
  bool is_private = false;        ///< Its labels are for tonight's messages alone.
};

struct KeyProfile {
  Names key{};
  double repeated = 0;  ///< Exact: the keys that have more than one row.
  bool listed = true;   ///< Beyond the limit there are no `rows`.
  Names columns{};      ///< Those of each row's numbers.
  std::vector<KeyRow> rows{};
};

struct Profile {
  TableProfile table{};
  Names unwatched{};  ///< The table's other columns.
  /// As in JSON, where a column without values cannot be told from none.
  bool columns_are_implied = false;
  std::map<Tags, TableProfile> segments{};
  std::optional<KeyProfile> keys{};
  std::optional<LookBack> look_back{};
  Breaches breaches{};
  /// How many periods its rows had had to change when they were measured, up to `k_single_periods`. It is 0 where the
  /// watch does not look back.
  int ripeness = 0;
};

/// What a signal, a fault or a mark is about.
struct Topic {
  Tags segment{};
  std::optional<TextId> key{};
  std::string column{};  ///< In lower case. Empty for the rows themselves.

  [[nodiscard]] bool is_of_whole_table() const { return segment.empty() && !key; }
  bool operator==(const Topic&) const = default;
  [[nodiscard]] bool operator<(const Topic& other) const {
    return std::tie(key, column, segment) < std::tie(other.key, other.column, other.segment);
  }
};

/// Why a night's topic is not to be learnt.
struct Fault {
  Nature nature = Nature::defect;         ///< News is a peak that comes each month.
  bool is_step = false;                   ///< In a running total, where one night tells that it lasts.
  bool is_listed = true;                  ///< It had a result of its own, and was not only one of many keys.
  std::map<std::string, double> moves{};  ///< For the name of each signal, how far it was off, on its own scale.
};

/// A new normal that the watch has taken by itself.
struct Change {
  Topic topic{};
  Timestamp since{};
  Nature nature = Nature::shift;
  std::string signal{};  ///< The name of the one that showed it best.
};

/// A profile, with what the watch made of it.
struct WatchedNight {
  Timestamp time{};
  Profile profile{};
  std::map<Topic, Fault> faults{};
  std::vector<Change> changes{};

  /// Those of its faults and changes.
  void amend_topics(const std::function<void(Topic&)>& amend);
};

}  // namespace tidemark
