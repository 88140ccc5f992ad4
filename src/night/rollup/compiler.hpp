#pragma once

#include "data/place/pulling.hpp"
#include "night/rollup/typed_sql.hpp"

namespace tidemark {

struct Period {
  Timestamp begin;
  Timestamp end;  ///< Exclusive.
};

struct RollupQuery {
  std::string sql;
  /// Of its columns: the stored fields and then the group keys, or the params that were asked for.
  std::vector<TypedSql> columns{};
  bool uses_period = false;
};

// Each function throws UsageError for what is wrong with the template.

/// One row, with a column for each of `params`.
[[nodiscard]] RollupQuery compile_params(const RollupSpec& spec, const std::vector<Expression>& params, Period period,
                                         Engine& engine, Misfit& misfit);
/// The result rows of a period, in the order of the source. Throws Error if `rows` lack a column.
[[nodiscard]] RollupQuery compile_rows(const RollupSpec& spec, PulledRows& rows, bool details, Period period,
                                       Engine& engine, Misfit& misfit);
/// Finds every unknown name, cycle and misplaced list or aggregate.
void check_expressions(const RollupSpec& spec, Engine& engine, Misfit& misfit);

}  // namespace tidemark
