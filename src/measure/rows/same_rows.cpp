#include "measure/rows/same_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/engine/tap.hpp"

namespace tidemark {
namespace {

/// SQL for one of the two tables.
struct WrittenTable {
  std::string rows;
  Names key{};  ///< Equal for the rows that a comparison would take for one.
  Names spellings{};

  /// False if the two write the column in different ways.
  bool add(const PairedColumn& own, const PairedColumn& other, bool is_of_key) {
    if (is_of_key) std::ranges::move(own.key_for(other), std::back_inserter(key));
    const std::optional<std::string> spelling = own.spelling_for(other);
    if (spelling) spellings.push_back(*spelling);
    return spelling.has_value();
  }

  /// A call of the sieve for each row. Without a key, a row is its own.
  [[nodiscard]] std::string sieved(Engine& engine, const Names& cells, RowSieve sieve) const {
    Names arguments{"hash(" + join(key.empty() ? spellings : key, ", ") + ")"};
    arguments.insert(arguments.end(), cells.begin(), cells.end());
    return sieve_rows(engine, cells.size(), std::move(sieve)) + "(" + join(arguments, ", ") + ")";
  }

  /// Outside a projection, DuckDB might put the test before the filters of `rows`.
  [[nodiscard]] std::string rows_that_pass(const std::string& test) const {
    return fmt::format("(SELECT * EXCLUDE ({0}) FROM (SELECT *, {1} AS {0} FROM {2}) WHERE {0})", "\"tidemark:passes\"",
                       test, rows);
  }
};

}  // namespace

SameRows::SameRows(const Pairing& pairing) : left_rest_{pairing.left_cells()}, right_rest_{pairing.right_cells()} {
  WrittenTable left{left_rest_};
  WrittenTable right{right_rest_};
  for (const std::vector<ColumnPair>* pairs : {&pairing.key, &pairing.others}) {
    for (const ColumnPair& pair : *pairs) {
      const bool is_of_key = pairs == &pairing.key;
      if (!left.add(pair.left, pair.right, is_of_key) || !right.add(pair.right, pair.left, is_of_key)) return;
    }
  }
  Engine& engine = pairing.left.engine();
  digests_ = std::make_shared<RowDigests>(engine.memory_limit() / 3);
  // The engine's functions outlive this, and must not keep its memory.
  const std::weak_ptr digests = digests_;
  const std::string add_left = left.sieved(engine, left.spellings, [digests](auto keys, auto rows, auto pass) {
    digests.lock()->add_left(keys, rows);
    std::ranges::fill(pass, true);
  });
  engine.run(fmt::format("SELECT bool_and({}) FROM {}", add_left, left.rows));
  const std::string add_right = right.sieved(engine, right.spellings, [digests](auto keys, auto rows, auto pass) {
    digests.lock()->add_right(keys, rows, pass);
  });
  kept_right_.emplace(engine, "FROM " + right.rows_that_pass(add_right));
  count_ = digests_->same();

  const auto read_again = [&](const WrittenTable& table) {
    return table.rows_that_pass(table.sieved(
        engine, {}, [digests](auto keys, auto /*rows*/, auto pass) { digests.lock()->find_different(keys, pass); }));
  };
  left_rest_ = count_ < digests_->left_rows() ? read_again(left) : fmt::format("(FROM {} LIMIT 0)", left.rows);
  right_rest_ = digests_->has_taken_back() ? read_again(right) : kept_right_->name();
}

}  // namespace tidemark
