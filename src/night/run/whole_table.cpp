#include "night/run/whole_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/date_pattern.hpp"
#include "data/dataset/binder.hpp"
#include "measure/profiler/breach_counter.hpp"
#include "measure/profiler/looking_back.hpp"
#include "measure/profiler/profiler.hpp"

namespace tidemark {

bool looks_back(const Suite& suite) {
  if (!suite.source || suite.facts.time_column.empty() || suite.source->is_stand_in) return false;
  // Each night's files have only its own rows.
  const DatabaseRows* rows = suite.source->database();
  return !has_date(rows != nullptr ? rows->table + rows->query : suite.source->location());
}

Dataset& WholeTable::parent_beside(const Dataset& data, const std::string& table) {
  const bool is_here = data.source().computes_here();
  std::unique_ptr<Dataset>& parent = parents_[{table, is_here}];
  if (parent) return *parent;
  const Source source = dated(suite_.parents.at(table), suite_.zone, date_);
  parent = std::make_unique<Dataset>(data.engine(), is_here ? pulled(source) : source);
  return *parent;
}

void WholeTable::add_to(Profile& profile, Dataset& data, const WatchRule& rule, Timestamp night,
                        const Breaches& before) {
  const TableScope scope{suite_.facts, suite_.schedule(), night, suite_.lookback};
  try {
    if (looks_back(suite_)) look_back(data, rule, scope, clock_now(), profile);
    if (std::optional<Breach> taken = count_taken_keys(data, scope)) profile.breaches.push_back(std::move(*taken));
  } catch (const QueryError& failure) {
    throw WatchError{explain_failure(failure, data, {})};
  } catch (const Error& problem) {
    throw WatchError{problem};
  }
  for (const auto& [column, parent] : suite_.facts.references) {
    if (!suite_.parents.contains(parent.table)) continue;
    try {
      std::ranges::move(count_link(data, scope, column, parent_beside(data, parent.table), before),
                        std::back_inserter(profile.breaches));
    } catch (const Error&) {
      // The parent's own watch says what is wrong with it, and the engine's words may quote a cell.
      data.notice(fmt::format("{}: {} could not be held against {}.{}, which is missing or cannot be read", data.name(),
                              column, parent.table, parent.column));
    }
  }
  // A server would otherwise have a connection open for each.
  parents_.clear();
}

std::string WholeTable::offending_rows(Dataset& data, const Breach& breach) {
  const ParentKey* key = breach.parent.empty() ? nullptr : suite_.facts.parent_of(breach.columns[0]);
  if (key == nullptr) return tidemark::offending_rows(data, breach, nullptr, {});
  return tidemark::offending_rows(data, breach, &parent_beside(data, key->table), key->column);
}

}  // namespace tidemark
