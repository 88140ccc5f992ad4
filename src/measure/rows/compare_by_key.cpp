

#include <fmt/core.h>

#include <algorithm>

#include "data/database/sql.hpp"
#include "data/dataset/pairing.hpp"
#include "data/engine/scratch_table.hpp"
#include "logic/watch/watch.hpp"
#include "measure/rows/comparing.hpp"
#include "measure/rows/same_rows.hpp"

namespace tidemark {
namespace {

/// A join on a key that is nothing of the kind would not end, so its first rows are looked at ahead.
constexpr std::size_t k_rows_tried = 20'000;
/// The tests of all pairs hash alike, so DuckDB's search for repeated expressions grows with the square of their
/// number.
constexpr std::size_t k_most_pairs_optimised = 100;

std::optional<std::string> text_in(const Node& cell) {
  return cell.is_null() ? std::nullopt : std::optional{cell.text()};
}

/// One dataset's part in the join.
struct JoinSide {
  Dataset& data;
  std::string mark;  ///< A column that is null where the row has no partner.
  std::string selection;
  Names key_parts{};
  Names key_texts{};

  RowCounter rows = data.engine().row_counter();

  /// `table` has the key's cells.
  void require_unique(const std::string& table, const Names& key) const {
    Names shown;
    for (const std::string& text : key_texts) shown.push_back("min(coalesce(" + text + ", ''))");
    const Table repeated = data.engine().query(
        fmt::format("SELECT concat_ws(', ', {}) FROM {} GROUP BY {} HAVING count(*) > 1 ORDER BY 1 LIMIT 1",
                    join(shown, ", "), table, join(key_parts, ", ")));
    if (repeated.empty()) return;
    throw Error{
        {data.name()},
        fmt::format("the key {} is not unique{}", join(key, ", "),
                    data.source().show_values ? ": " + excerpt(repeated[0][0].text()) + " is there twice or more" : ""),
        "add a --key that tells such rows apart"};
  }
};

class RowComparison {
 public:
  RowComparison(const Pairing& pairing, const CompareRequest& request, Differences& found)
      : pairing_{pairing},
        request_{request},
        engine_{pairing.left.engine()},
        left_{pairing.left, "in_left", pairing.left_cells()},
        right_{pairing.right, "in_right", pairing.right_cells()},
        pairs_{pairing.others},
        found_{found} {
    for (const ColumnPair& pair : pairing.key) {
      std::ranges::move(pair.left.key_for(pair.right), std::back_inserter(left_.key_parts));
      std::ranges::move(pair.right.key_for(pair.left), std::back_inserter(right_.key_parts));
      left_.key_texts.push_back(pair.left.text());
      right_.key_texts.push_back(pair.right.text());
    }
  }

  void run() && {
    for (const JoinSide* side : {&left_, &right_})
      side->require_unique(fmt::format("(SELECT * FROM {} LIMIT {})", side->selection, k_rows_tried), request_.key);
    if (pairs_.size() > k_most_pairs_optimised) engine_.run("SET disabled_optimizers = 'common_subexpressions'");
    const SameRows same{pairing_};
    const RowCounter joined = engine_.row_counter();
    const ScratchTable differing{engine_, differing_rows(same, joined)};
    count(differing.name(), joined.count());
    // A row that has two partners comes out twice, and so shows in the other side's number.
    const std::size_t matched = found_.same + found_.changed;
    if (matched + found_.left.rows != left_.rows.count()) right_.require_unique(right_.selection, request_.key);
    if (matched + found_.right.rows != right_.rows.count()) left_.require_unique(left_.selection, request_.key);
    found_.same += same.count();
    describe_own_rows(differing.name(), left_, right_, found_.left);
    describe_own_rows(differing.name(), right_, left_, found_.right);
    for (std::size_t i = 0; i < pairs_.size(); ++i) add_examples(differing.name(), i);
    write_different_rows(engine_, output_rows(differing.name()), request_, found_);
  }

 private:
  [[nodiscard]] Tolerance tolerance_of(const ColumnPair& pair) const {
    Tolerance found;
    for (const auto& [columns, tolerance] : request_.tolerances) {
      if (matches_column(columns, pair.left.name())) found = tolerance;
    }
    return found;
  }

  /// One for each key, with each column from both sides.
  [[nodiscard]] OutputRows output_rows(const std::string& table) const {
    OutputRows rows{.from = fmt::format(" FROM {} ORDER BY {}, {}", table, join(left_.key_parts, ", "),
                                        join(right_.key_parts, ", "))};
    for (std::size_t i = 0; i < request_.key.size(); ++i)
      rows.columns.push_back(OutputColumn::typed(
          request_.key[i], fmt::format("coalesce({}, {})", left_.key_texts[i], right_.key_texts[i])));
    for (const ColumnPair& pair : pairs_) {
      rows.columns.push_back(OutputColumn::typed(pair.left.name() + "_left", pair.left.cell()));
      rows.columns.push_back(OutputColumn::typed(pair.left.name() + "_right", pair.right.cell()));
    }
    rows.columns.push_back(OutputColumn::typed(
        k_difference_column,
        "CASE WHEN in_right IS NULL THEN 'only_left' WHEN in_left IS NULL THEN 'only_right' ELSE 'changed' END"));
    return rows;
  }

  [[nodiscard]] std::string differing_rows(const SameRows& same, const RowCounter& joined) const {
    Names equal;
    Names flags;
    Names any{"in_left IS NULL", "in_right IS NULL"};
    const auto keyed = [](const JoinSide& side, const std::string& rows) {
      Names parts;
      for (const std::string& part : side.key_parts)
        parts.push_back(fmt::format("{} AS {}_{}", part, side.mark, parts.size()));
      return fmt::format("(SELECT *, {} AS {}, {} FROM {})", side.rows.sql(), side.mark, join(parts, ", "), rows);
    };
    for (std::size_t i = 0; i < left_.key_parts.size(); ++i)
      equal.push_back(fmt::format("in_left_{0} IS NOT DISTINCT FROM in_right_{0}", i));
    for (const ColumnPair& pair : pairs_) {
      any.push_back(pair.left.differs_from(pair.right, tolerance_of(pair)));
      // The number gives each a hash of its own, or the planner would hold every one against every other.
      flags.push_back(fmt::format(", CASE WHEN in_left AND in_right AND {0} THEN {1} END AS changed_{1}", any.back(),
                                  flags.size()));
    }
    return fmt::format("SELECT *{} FROM {} FULL JOIN {} ON {} WHERE CASE WHEN {} THEN {} END", join(flags, ""),
                       keyed(left_, same.left_rest()), keyed(right_, same.right_rest()), join(equal, " AND "),
                       joined.sql(), join(any, " OR "));
  }

  void count(const std::string& table, std::size_t joined) {
    Names counts{"count(*)", "count(*) - count(in_right)", "count(*) - count(in_left)"};
    // Each FILTER would copy all the columns.
    for (std::size_t i = 0; i < pairs_.size(); ++i) counts.push_back(fmt::format("count(changed_{})", i));
    const Row row = engine_.query("SELECT " + join(counts, ", ") + " FROM " + table)[0];
    found_.same = joined - count_in(row[0]);
    found_.left.rows = count_in(row[1]);
    found_.right.rows = count_in(row[2]);
    found_.changed = count_in(row[0]) - found_.left.rows - found_.right.rows;
    for (std::size_t i = 0; i < pairs_.size(); ++i) found_.columns[i].rows = count_in(row[3 + i]);
  }

  /// The first few by their keys, each with the key's texts and then `more`.
  [[nodiscard]] Table first_rows(const std::string& rows, const JoinSide& side, const std::string& more = {}) const {
    return engine_.query(fmt::format("SELECT {}{} FROM {} ORDER BY {} LIMIT {}", join(side.key_texts, ", "), more, rows,
                                     join(side.key_parts, ", "), request_.examples));
  }

  [[nodiscard]] Tags key_in(const Row& row) const {
    Tags key;
    for (std::size_t i = 0; i < request_.key.size(); ++i) key[request_.key[i]] = text_in(row[i]).value_or("");
    return key;
  }

  void describe_own_rows(const std::string& table, const JoinSide& side, const JoinSide& other, OneSide& own) const {
    if (own.rows == 0) return;
    const std::string rows = fmt::format("(SELECT * FROM {} WHERE {} IS NULL)", table, other.mark);
    side.require_unique(rows, request_.key);
    for (const Row& row : first_rows(rows, side)) own.keys.push_back(key_in(row));
  }

  void add_examples(const std::string& table, std::size_t index) {
    ColumnChanges& column = found_.columns[index];
    if (column.rows == 0) return;
    const ColumnPair& pair = pairs_[index];
    for (const Row& row : first_rows(fmt::format("{} WHERE changed_{} IS NOT NULL", table, index), left_,
                                     ", " + pair.left.text() + ", " + pair.right.text()))
      column.examples.push_back(
          {key_in(row), text_in(row[request_.key.size()]), text_in(row[request_.key.size() + 1])});
  }

  const Pairing& pairing_;
  const CompareRequest& request_;
  Engine& engine_;
  JoinSide left_;
  JoinSide right_;
  const std::vector<ColumnPair>& pairs_;
  Differences& found_;
};

}  // namespace

void compare_by_key(const Pairing& pairing, const CompareRequest& request, Differences& found) {
  RowComparison{pairing, request, found}.run();
}

}  // namespace tidemark
