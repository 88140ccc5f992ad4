#include "rows/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dataset/pairing.hpp"
#include "engine/scratch_table.hpp"
#include "engine/sql.hpp"
#include "watch/watch.hpp"

namespace tidemark {
namespace {

/// A join on a key that is nothing of the kind would not end, so its first rows are looked at ahead.
constexpr std::size_t k_rows_tried = 20'000;

struct ColumnPair {
  PairedColumn left;
  PairedColumn right;
};

std::size_t count_in(const Node& cell) { return static_cast<std::size_t>(cell.number_or(0)); }
std::optional<std::string> text_in(const Node& cell) {
  return cell.is_null() ? std::nullopt : std::optional{cell.text()};
}

/// One dataset's part in the join.
struct JoinSide {
  Dataset& data;
  std::string mark;  ///< A column that is null where the row has no partner.
  Names cells{};
  Names key_parts{};
  Names key_texts{};
  RowCounter rows = data.engine().row_counter();

  [[nodiscard]] std::string selection() const {
    return fmt::format("(SELECT {} FROM {})", join(cells, ", "), data.rows());
  }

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
  RowComparison(Dataset& left, Dataset& right, const CompareRequest& request)
      : request_{request}, engine_{left.engine()}, left_{left, "in_left"}, right_{right, "in_right"} {
    for (const std::string& name : request.key) {
      const ColumnPair pair = add_pair(left.column(name), right.column(name));
      std::ranges::move(pair.left.key_for(pair.right), std::back_inserter(left_.key_parts));
      std::ranges::move(pair.right.key_for(pair.left), std::back_inserter(right_.key_parts));
      left_.key_texts.push_back(pair.left.text());
      right_.key_texts.push_back(pair.right.text());
    }
    for (const Column& column : left.columns()) {
      if (!is_compared(column)) continue;
      const Column* partner = right.find(column.name);
      partner != nullptr ? pairs_.push_back(add_pair(column, *partner)) : found_.left.columns.push_back(column.name);
    }
    for (const Column& column : right.columns()) {
      if (is_compared(column) && left.find(column.name) == nullptr) found_.right.columns.push_back(column.name);
    }
  }

  Differences run() && {
    for (const JoinSide* side : {&left_, &right_})
      side->require_unique(fmt::format("(SELECT * FROM {} LIMIT {})", side->selection(), k_rows_tried), request_.key);
    const RowCounter joined = engine_.row_counter();
    const ScratchTable differing{engine_, differing_rows(joined)};
    count(differing.name(), joined.count());
    // A row that has two partners comes out twice, and so shows in the other side's number.
    const std::size_t matched = found_.same + found_.changed;
    if (matched + found_.left.rows != left_.rows.count()) right_.require_unique(right_.selection(), request_.key);
    if (matched + found_.right.rows != right_.rows.count()) left_.require_unique(left_.selection(), request_.key);
    describe_own_rows(differing.name(), left_, right_, found_.left);
    describe_own_rows(differing.name(), right_, left_, found_.right);
    for (std::size_t i = 0; i < pairs_.size(); ++i) add_examples(differing.name(), i);
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_compared(const Column& column) const {
    const auto names_it = [&](const std::string& name) { return lower(trim(name)) == lower(trim(column.name)); };
    const auto matches = [&](const std::string& pattern) { return matches_column(pattern, column.name); };
    return std::ranges::none_of(request_.key, names_it) && std::ranges::none_of(request_.excluded, matches);
  }

  ColumnPair add_pair(const Column& left, const Column& right) {
    ColumnPair pair{{left_.data, left}, PairedColumn{right_.data, right}.renamed()};
    left_.cells.push_back(pair.left.cell());
    right_.cells.push_back(pair.right.selection());
    return pair;
  }

  [[nodiscard]] std::string differing_rows(const RowCounter& joined) const {
    Names equal;
    Names flags;
    Names any{"in_left IS NULL", "in_right IS NULL"};
    const auto keyed = [](const JoinSide& side) {
      Names parts;
      for (const std::string& part : side.key_parts)
        parts.push_back(fmt::format("{} AS {}_{}", part, side.mark, parts.size()));
      return fmt::format("(SELECT *, {} AS {}, {} FROM {})", side.rows.sql(), side.mark, join(parts, ", "),
                         side.selection());
    };
    for (std::size_t i = 0; i < left_.key_parts.size(); ++i)
      equal.push_back(fmt::format("in_left_{0} IS NOT DISTINCT FROM in_right_{0}", i));
    for (const ColumnPair& pair : pairs_) {
      any.push_back(pair.left.differs_from(pair.right, request_.tolerance));
      flags.push_back(fmt::format(", in_left AND in_right AND {} AS changed_{}", any.back(), flags.size()));
    }
    return fmt::format("SELECT *{} FROM {} FULL JOIN {} ON {} WHERE CASE WHEN {} THEN {} END", join(flags, ""),
                       keyed(left_), keyed(right_), join(equal, " AND "), joined.sql(), join(any, " OR "));
  }

  void count(const std::string& table, std::size_t joined) {
    Names counts{"count(*)", "count(*) - count(in_right)", "count(*) - count(in_left)"};
    for (std::size_t i = 0; i < pairs_.size(); ++i) counts.push_back(fmt::format("count(*) FILTER (changed_{})", i));
    const Row row = engine_.query("SELECT " + join(counts, ", ") + " FROM " + table)[0];
    found_.same = joined - count_in(row[0]);
    found_.left.rows = count_in(row[1]);
    found_.right.rows = count_in(row[2]);
    found_.changed = count_in(row[0]) - found_.left.rows - found_.right.rows;
    for (std::size_t i = 0; i < pairs_.size(); ++i)
      found_.columns.push_back({pairs_[i].left.name(), count_in(row[3 + i])});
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
    for (const Row& row : first_rows(fmt::format("{} WHERE changed_{}", table, index), left_,
                                     ", " + pair.left.text() + ", " + pair.right.text()))
      column.examples.push_back(
          {key_in(row), text_in(row[request_.key.size()]), text_in(row[request_.key.size() + 1])});
  }

  const CompareRequest& request_;
  Engine& engine_;
  JoinSide left_;
  JoinSide right_;
  std::vector<ColumnPair> pairs_;
  Differences found_;
};

}  // namespace

Differences compare_rows(Dataset& left, Dataset& right, const CompareRequest& request) {
  left.drop_filler();
  right.drop_filler();
  while (true) {
    try {
      return RowComparison{left, right, request}.run();
    } catch (const QueryError& failure) {
      if (failure.is_out_of_memory())
        throw Error{{}, "the comparison needs more memory than there is", "raise --memory-limit"};
      if (!left.recover(failure) && !right.recover(failure))
        throw Error{
            {},
            left.source().show_values ? std::string{"cannot compare them: "} + failure.what() : "cannot compare them"};
    }
  }
}

}  // namespace tidemark
