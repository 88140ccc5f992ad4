#include "measure/rows/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/draft_file.hpp"
#include "logic/watch/watch.hpp"
#include "measure/rows/comparing.hpp"

namespace tidemark {
namespace {

bool is_compared(const Column& column, const CompareRequest& request) {
  const auto names_it = [&](const std::string& name) { return lower(trim(name)) == lower(trim(column.name)); };
  const auto matches = [&](const std::string& pattern) { return matches_column(pattern, column.name); };
  return std::ranges::none_of(request.key, names_it) && std::ranges::none_of(request.excluded, matches);
}

/// Notes the columns that are compared, and those that only one side has.
Pairing pair_columns(Dataset& left, Dataset& right, const CompareRequest& request, Differences& found) {
  Pairing pairing{left, right};
  const auto pair_of = [&](const Column& ours, const Column& theirs) {
    return ColumnPair{{left, ours}, PairedColumn{right, theirs}.renamed()};
  };
  for (const std::string& name : request.key) pairing.key.push_back(pair_of(left.column(name), right.column(name)));
  for (const Column& column : left.columns()) {
    if (!is_compared(column, request)) continue;
    if (const Column* partner = right.find(column.name)) {
      pairing.others.push_back(pair_of(column, *partner));
      found.columns.push_back({column.name});
    } else {
      found.left.columns.push_back(column.name);
    }
  }
  for (const Column& column : right.columns()) {
    if (is_compared(column, request) && left.find(column.name) == nullptr) found.right.columns.push_back(column.name);
  }
  return pairing;
}

/// A misspelt name would leave its column without a tolerance.
void require_sound(const Pairing& pairing, const CompareRequest& request) {
  Names names;
  for (const ColumnPair& pair : pairing.others) names.push_back(pair.left.name());
  if (names.empty() && request.key.empty())
    throw Error{{}, "the two have no column in common", "check their headers, and --exclude"};
  for (const ColumnTolerance& given : request.tolerances) {
    const auto is_named = [&](const std::string& name) { return matches_column(given.columns, name); };
    if (given.columns != "*" && std::ranges::none_of(names, is_named))
      throw UsageError{{"--tolerance"},
                       "no column that is compared is named " + excerpt(given.columns),
                       suggest(given.columns, names)};
  }
}

Differences compare_once(Dataset& left, Dataset& right, const CompareRequest& request) {
  Differences found{.has_key = !request.key.empty()};
  for (Dataset* side : {&left, &right}) std::ranges::move(side->read_exactly(), std::back_inserter(found.notices));
  const Pairing pairing = pair_columns(left, right, request, found);
  require_sound(pairing, request);
  (found.has_key ? compare_by_key : compare_whole_rows)(pairing, request, found);

  return found;
}

template <class Select>
std::string cells_of(const Pairing& pairing, const Dataset& side, const Select& select) {
  Names cells;
  for (const std::vector<ColumnPair>* pairs : {&pairing.key, &pairing.others})
    std::ranges::transform(*pairs, std::back_inserter(cells), select);
  return fmt::format("(SELECT {} FROM {})", join(cells, ", "), side.cell_rows());
}

}  // namespace

std::string Pairing::left_cells() const {
  return cells_of(*this, left, [](const ColumnPair& pair) { return pair.left.cell(); });
}

std::string Pairing::right_cells() const {
  return cells_of(*this, right, [](const ColumnPair& pair) { return pair.right.selection(); });
}

void write_different_rows(Engine& engine, const OutputRows& rows, const CompareRequest& request, Differences& found) {
  if (request.different_rows.empty()) return;
  DraftFile draft{request.different_rows};
  std::ranges::move(write_row_file(engine, rows, request.different_rows, draft.path()),
                    std::back_inserter(found.notices));
  draft.publish();
}

Differences compare_rows(Dataset& left, Dataset& right, const CompareRequest& request) {
  left.drop_filler();
  right.drop_filler();
  while (true) {
    try {
      return compare_once(left, right, request);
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
