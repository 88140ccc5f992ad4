#include <fmt/core.h>

#include <algorithm>

#include "data/database/sql.hpp"
#include "data/engine/scratch_table.hpp"
#include "measure/rows/comparing.hpp"
#include "measure/rows/same_rows.hpp"

namespace tidemark {
namespace {

/// Each row with its side, what tells it from others as k0, k1 and so on, and its cells' texts as t0, t1 and so on.
std::string side_rows(const Pairing& pairing, const SameRows& same, bool is_left, Names& keys) {
  Names selected{fmt::format("{} AS is_left", is_left)};
  keys.clear();
  for (std::size_t i = 0; i < pairing.others.size(); ++i) {
    const auto& [left, right] = pairing.others[i];
    for (const std::string& part : is_left ? left.key_for(right) : right.key_for(left))
      selected.push_back(part + " AS " + keys.emplace_back(fmt::format("k{}", keys.size())));
    selected.push_back(fmt::format("{} AS t{}", (is_left ? left : right).text(), i));
  }
  return fmt::format("SELECT {} FROM {}", join(selected, ", "), is_left ? same.left_rest() : same.right_rest());
}

}  // namespace

void compare_whole_rows(const Pairing& pairing, const CompareRequest& request, Differences& found) {
  Engine& engine = pairing.left.engine();
  Names keys;
  const SameRows same{pairing};
  const std::string both = side_rows(pairing, same, true, keys) + " UNION ALL " + side_rows(pairing, same, false, keys);
  Names texts;
  Names kept;
  while (texts.size() < pairing.others.size())
    kept.push_back(fmt::format("any_value({0}) AS {0}", texts.emplace_back(fmt::format("t{}", texts.size()))));
  const RowCounter all = engine.row_counter();
  const ScratchTable uneven{engine, fmt::format("SELECT sum(CASE WHEN {} THEN CASE WHEN is_left THEN 1 ELSE -1 END "
                                                "END) AS surplus, {} FROM ({}) GROUP BY {} HAVING surplus <> 0",
                                                all.sql(), join(kept, ", "), both, join(keys, ", "))};
  const Row counts = engine.query(fmt::format("SELECT {}, {} FROM {}", sql_double("sum(greatest(surplus, 0))"),
                                              sql_double("sum(greatest(-surplus, 0))"), uneven.name()))[0];
  found.left.rows = count_in(counts[0]);
  found.right.rows = count_in(counts[1]);
  found.same = same.count() + (all.count() - found.left.rows - found.right.rows) / 2;
  for (const auto& [side, sign] : {std::pair{&found.left, ">"}, {&found.right, "<"}}) {
    if (side->rows == 0) continue;
    for (const Row& row : engine.query(fmt::format("SELECT {} FROM {} WHERE surplus {} 0 ORDER BY ALL LIMIT {}",
                                                   join(texts, ", "), uneven.name(), sign, request.examples))) {
      Tags& cells = side->keys.emplace_back();
      for (std::size_t i = 0; i < row.size(); ++i)
        cells[pairing.others[i].left.name()] = row[i].is_null() ? "" : row[i].text();
    }
  }
  OutputRows rows{.from =
                      fmt::format(" FROM (SELECT *, unnest(range(CAST(abs(surplus) AS BIGINT))) FROM {}) ORDER BY {}",
                                  uneven.name(), join(texts, ", "))};
  for (std::size_t i = 0; i < texts.size(); ++i)
    rows.columns.push_back(OutputColumn::typed(pairing.others[i].left.name(), texts[i]));
  rows.columns.push_back(OutputColumn::typed(k_difference_column, "if(surplus > 0, 'only_left', 'only_right')"));
  write_different_rows(engine, rows, request, found);
}

}  // namespace tidemark
