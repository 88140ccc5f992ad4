// How a Dataset holds its guesses against every row, and mends those that were wrong.

#include <fmt/core.h>

#include "data/dataset/dataset.hpp"

namespace tidemark {
namespace {

bool is_screened(const Column& column, const Use& use) {
  return !use.as_value && column.stored_type.empty() && column.digits_first &&
         (column.kind() == Kind::number || column.kind() == Kind::time);
}

}  // namespace

std::string Dataset::breaks_guess(const Column& column, const Use& use) const {
  if (!dialect().audits) return "false";
  const Guess& guess = column.guess;
  const std::string value = column.value();
  // Two comparisons cost far less than parsing, and no word for a missing value passes them.
  if (is_screened(column, use)) return fmt::format("{0} < '-0' OR {0} >= ':'", column.cell());
  Names faults;
  if (column.stored_type.empty() && guess.kind != Kind::text) {
    faults.push_back(value + " IS NULL");
    if (guess.kind == Kind::number && !guess.huge) {
      faults.push_back(fmt::format("abs({}) >= 9007199254740992e0{}", value,
                                   guess.non_finite ? " AND isfinite(" + value + ")" : ""));
    }
    if (guess.kind == Kind::number && use.as_key)
      faults.push_back(fmt::format("{0} >= '00' AND {0} < '0:'", column.cell()));
  }
  const bool floats = column.stored_type == "DOUBLE" || column.stored_type == "FLOAT" || (guess.huge && !guess.whole);
  if (floats && !guess.non_finite && use.as_value) faults.push_back("NOT isfinite(" + value + ")");
  const bool converted = guess.kind == Kind::number || (guess.kind == Kind::text && !column.stored_type.empty());
  if (use.as_time && converted && column.not_a_time.empty()) faults.push_back(millis(column) + " IS NULL");
  return faults.empty() ? "false" : fmt::format("{} IS NOT NULL AND ({})", column.cell(), join(faults, " OR "));
}

Names Dataset::faults(const Usage& usage) const {
  Names tests;
  for (const auto& [index, use] : usage) tests.push_back(breaks_guess(columns_[index], use));
  tests.push_back(filler_ == Filler::unknown ? is_filler() : "false");
  return tests;
}

Names Dataset::audit(const Usage& usage) const {
  Names aggregates = faults(usage);
  for (std::string& fault : aggregates) fault = fault == "false" ? "0" : fmt::format("bool_or({})", fault);
  return aggregates;
}

void Dataset::examine(Column& column, const Use& use) {
  if (is_screened(column, use)) {
    column.digits_first = false;  // The next scan audits it in full.
    return;
  }
  const auto offenders = [&](const Use& how) {
    std::vector<Cell> cells;
    const std::string sql = fmt::format(
        "SELECT CAST(\"tidemark:row\" AS DOUBLE), CAST({} AS VARCHAR) FROM (SELECT row_number() OVER () AS "
        "\"tidemark:row\", * FROM {}) WHERE {} LIMIT 1000",
        column.cell(), rows(), breaks_guess(column, how));
    for (const Row& row : engine_.query(sql))
      cells.push_back({static_cast<std::size_t>(row[0].number()), later_texts_.emplace_back(row[1].text())});
    return cells;
  };
  const std::vector<Cell> cells = offenders({.as_key = use.as_key});
  if (cells.empty()) {
    const std::vector<Cell> timeless = offenders(use);
    if (timeless.empty())
      throw Error{{name()}, "the file changed while it was being read", "run again when it is complete"};
    column.not_a_time = holds(timeless[0], source_);
    if (column.kind() == Kind::number)
      column.guess.hint =
          "a number must be Unix seconds or milliseconds, or a date like 20260309; in a spreadsheet, format the column "
          "as dates";
  } else if (!column.stored_type.empty()) {
    column.guess.non_finite = true;
  } else {
    const Guess before = column.guess;
    samples_[column.index].insert(samples_[column.index].end(), cells.begin(), cells.end());
    set_guess(column, guess_for(column));
    // Where our parser and DuckDB's disagree, no guess can hold.
    if (column.guess == before)
      column.guess = {.kind = Kind::text, .leaning = before.kind, .cause = holds(cells[0], source_)};
  }
}

void Dataset::settle_filler() {
  const Row counts =
      engine_.query(fmt::format("SELECT CAST(count_if({}) AS DOUBLE), CAST(count_if({}) AS DOUBLE) FROM {}",
                                all_empty(), repeats_header(), cells()))[0];
  const auto empty = static_cast<std::size_t>(counts[0].number_or(0));
  const auto headers = static_cast<std::size_t>(counts[1].number_or(0));
  filler_ = can_have_filler() ? Filler::dropped : Filler::kept;
  if (empty > 0) {
    notice(fmt::format("{}: {} {} of only empty cells", name(), can_have_filler() ? "left out" : "counted",
                       counted(empty, "row")));
  }
  if (headers > 0) notice(fmt::format("{}: left out {} of the header", name(), counted(headers, "repeat")));
}

bool Dataset::settle(const Usage& usage, std::span<const double> results) {
  if (results[usage.size()] != 0) {
    settle_filler();
    if (filler_ == Filler::dropped) return true;  // A header among the numbers says nothing of their kind.
  }
  bool changed = false;
  std::size_t at = 0;
  for (const auto& [index, use] : usage) {
    if (results[at++] == 0) continue;
    examine(columns_[index], use);
    changed = true;
  }
  return changed;
}

bool Dataset::confirm(const Usage& usage) {
  if (!dialect().audits) return false;  // Nothing is guessed there.
  for (bool changed = false;; changed = true) {
    try {
      Names aggregates = audit(usage);
      for (std::string& aggregate : aggregates) aggregate = fmt::format("CAST({} AS DOUBLE)", aggregate);
      const Table table =
          engine_.query(fmt::format("SELECT {}, CAST(count(*) AS DOUBLE) FROM {}", join(aggregates, ", "), rows()));
      std::vector<double> results;
      for (const Node& cell : table[0]) results.push_back(cell.number_or(0));
      if (!settle(usage, results)) return changed;
    } catch (const QueryError& failure) {
      if (!recover(failure)) throw;
    }
  }
}

}  // namespace tidemark
