#include "night/run/loading.hpp"

#include <algorithm>
#include <set>

#include "base/address.hpp"
#include "base/mistakes.hpp"
#include "history/ledger/roster.hpp"
#include "night/run/dbt_checks.hpp"
#include "night/run/table_suites.hpp"

namespace tidemark {
namespace {

/// The rosters of the suite's earlier runs that have its tags, by all of their tags.
std::map<Tags, Roster> stored_rosters(const Suite& suite, History& history) {
  std::map<Tags, Roster> rosters;
  if (!history.exists()) return rosters;
  const Transaction reading{history.existing(), Access::read};
  const Ledger ledger{history.existing()};
  const Metric no_metric;
  for (const Series& run : ledger.rows().find_series(&no_metric, suite.tags)) {
    if (std::optional<Roster> roster = ledger.latest<Roster>(run.id, suite.name))
      rosters[run.tags] = std::move(*roster);
  }
  return rosters;
}

/// The tables that earlier runs of the suite have had checks on. An empty name stands for a run that could list none.
std::set<std::string> remembered_tables(const Suite& suite, const std::map<Tags, Roster>& rosters) {
  std::set<std::string> tables;
  for (const auto& [tags, roster] : rosters) {
    if (roster.checks.empty()) continue;
    if (tags == suite.tags) tables.emplace();
    if (is_segment(tags, suite.tags, {k_table_tag})) tables.insert(tags.at(k_table_tag));
  }
  return tables;
}

/// The new names, by the old ones.
Tags accepted_renames(const std::map<Tags, Roster>& rosters) {
  Tags renames;
  for (const auto& [tags, roster] : rosters) {
    for (const std::string& former : roster.former_tables) renames[former] = tags.at(k_table_tag);
  }
  return renames;
}

/// A file of rules names no data. The first that it runs on has its plain tags, and any other a history of its own.
void keep_sources_apart(Suite& suite, History& history) {
  if (suite.source_name.empty()) return;
  const std::string first = stored_rosters(suite, history)[suite.tags].source;
  if (first.empty() || first == suite.source_name || !suite.tags.emplace(k_source_tag, suite.source_name).second)
    return;
  suite.warnings.emplace_back(Location{suite.file},
                              "it first ran on " + excerpt(first) + ", so this source has a history of its own",
                              "to choose which runs share one, give them --tag dataset=NAME");
}

/// For a table that is no longer checked, or for the whole source if the name is empty.
Suite without_checks(Suite suite, const std::string& table) {
  if (!table.empty()) suite.tags[k_table_tag] = table;
  suite.table = table;
  suite.tables.reset();
  suite.source.reset();
  suite.checks.clear();
  suite.warnings.clear();
  return suite;
}

/// One for all the tables, since they have one trouble.
Suite with_unlisted_tables(Suite suite, const Error& problem) {
  suite.tables.reset();
  suite.absence = problem;
  return suite;
}

/// A misspelt name would leave its check out unseen.
void require_tables_of_checks(const Suite& suite, const std::vector<Suite>& of_tables) {
  for (const Check& check : suite.checks) {
    if (std::ranges::none_of(of_tables, [&](const Suite& one) { return is_for_table(check, one.table); }))
      throw UsageError{check.condition.where(), "the check's 'tables' names no table of the source",
                       "mend it, or take the check out"};
  }
}

std::vector<Suite> suites_of_tables(SuiteMeasurer& loaded, const RunRequest& request, const LoadOptions& load,
                                    History& history) {
  Suite suite = loaded.suite();
  const TableSet& tables = suite.tables.value();
  const Location home{tables.home.address().shown()};
  std::set<std::string> remembered;
  const std::map<Tags, Roster> rosters = stored_rosters(suite, history);
  if (load.tables != TablesOf::data) remembered = remembered_tables(suite, rosters);
  std::set<std::string> expected = remembered;
  std::erase_if(expected, [&](const std::string& table) { return table.empty() || !tables.admits(table); });
  // A table that is picked still has its parents.
  TableSet all = tables;
  all.picked.clear();
  SourcesByTable present;
  std::optional<Error> unlisted;
  try {
    if (load.tables == TablesOf::data) present = all.find(loaded.engine(), std::nullopt);
    if (load.tables == TablesOf::tonight)
      present = all.find(loaded.engine(), measure_options(suite, run_time(suite, request.at, load.now)).date);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& problem) {
    if (expected.empty()) throw;
    if (tables.picked.empty()) return {with_unlisted_tables(suite, problem)};
    unlisted = problem;
  }
  const std::size_t own_checks = suite.checks.size();
  const FromDbt dbt = suite.dbt.empty() ? FromDbt{} : apply_dbt(suite, loaded.engine(), present, remembered);
  for (const std::string& table : dbt.tested) {
    if (load.tables == TablesOf::tonight && tables.admits(table)) expected.insert(table);
  }
  const TableSuites of_tables{suite, present, accepted_renames(rosters), dbt};
  suite.checks.resize(own_checks);
  std::erase_if(present, [&](const auto& table) { return !tables.admits(table.first); });
  for (const std::string& pattern : load.tables == TablesOf::tonight ? tables.patterns : Names{}) {
    const auto is_named = [&](const auto& entry) { return lower(entry.first) == lower(pattern); };
    if (!is_glob(pattern) && tables.admits(pattern) && std::ranges::none_of(present, is_named) &&
        std::ranges::count(expected, lower(pattern), lower) == 0)
      expected.insert(pattern);
  }

  std::vector<Suite> suites;
  for (const std::string& table : expected) {
    if (present.contains(table)) continue;
    suites.push_back(of_tables.of(table, tables.source_of(table)));
    suites.back().absence = unlisted.value_or(
        Error{home, "the table " + excerpt(table) + " is gone",
              "if that is meant, add it to the source's 'exclude'; if it was renamed, accept its incident"});
  }
  for (auto& [table, source] : present) suites.push_back(of_tables.of(table, std::move(source)));
  if (suites.empty() && load.tables == TablesOf::history)
    throw Error{{suite.file}, "none of its tables has history", "tidemark verify or backfill gives them some"};
  if (suites.empty() && !tables.picked.empty())
    throw UsageError{{"--table"},
                     "the suite has no table " + excerpt(tables.picked),
                     "check its name, and the source's 'tables' and 'exclude'"};
  if (suites.empty()) throw Error{home, "it has no table that matches", "check the source's 'tables' and 'exclude'"};
  if (tables.picked.empty() && load.tables == TablesOf::tonight) require_tables_of_checks(suite, suites);
  std::erase_if(suites, [](const Suite& one) { return one.checks.empty(); });
  for (std::size_t later = 1; later < suites.size(); ++later) suites[later].warnings.clear();
  if (load.tables != TablesOf::tonight || !tables.picked.empty() || !request.only.empty()) return suites;
  for (const std::string& table : remembered) {
    if (std::ranges::count(suites, table, &Suite::table) == 0) suites.push_back(without_checks(suite, table));
  }
  return suites;
}

}  // namespace

MetricsOf stored_matches(const Suite& suite, const Ledger& ledger) {
  return [tags = suite.tags, &ledger](const Metric& wildcard) {
    Names columns;
    for (const Series& series : ledger.rows().find_series(nullptr, tags)) {
      const Metric stored = Metric::named(series.metric);
      for (const Metric& match : metrics_matching(wildcard, stored.columns())) {
        if (match.key() != stored.key()) continue;
        std::ranges::copy_if(stored.columns(), std::back_inserter(columns),
                             [&](const std::string& column) { return !is_one_of(column, columns); });
      }
    }
    return metrics_matching(wildcard, columns);
  };
}

std::vector<std::unique_ptr<SuiteMeasurer>> load_suites(const Names& paths, const RunRequest& request,
                                                        const LoadOptions& load, Histories& histories) {
  std::vector<std::unique_ptr<SuiteMeasurer>> suites;
  Mistakes mistakes;
  for (const std::string& path : paths)
    mistakes.attempt([&] {
      suites.push_back(std::make_unique<SuiteMeasurer>(path, request));
      if (suites.size() > 1) suites.back()->rest();
    });
  mistakes.raise();
  Names names;
  std::map<std::pair<std::string, Tags>, std::string> files;
  for (const auto& loaded : suites) {
    const Suite& suite = loaded->suite();
    for (const Check& check : suite.checks) names.push_back(check.name);
    const auto [first, is_new] = files.emplace(
        std::pair{choose_repository(request.repository, &suite).text() + "\n" + suite.name, suite.tags}, suite.file);
    if (!is_new)
      mistakes.add({{suite.file},
                    first->second + " is also named " + excerpt(suite.name) + ", and has the same tags",
                    "give one of them its own 'dataset' or 'name'"});
  }
  // Its tests are known only with its tables.
  const auto has_dbt = [](const auto& loaded) { return !loaded->suite().dbt.empty(); };
  for (const std::string& wanted : request.only) {
    if (!is_one_of(wanted, names) && std::ranges::none_of(suites, has_dbt))
      mistakes.add({{"--only"}, "no check is named " + excerpt(wanted), suggest(wanted, names)});
  }
  mistakes.raise();
  std::erase_if(suites, [&](const auto& loaded) { return loaded->selection().checks.empty() && !has_dbt(loaded); });
  std::vector<std::unique_ptr<SuiteMeasurer>> of_tables;
  for (auto& loaded : suites) {
    History& history = histories.at(choose_repository(request.repository, &loaded->suite()));
    if (loaded->suite().needs_source && !loaded->suite().source && load.tables == TablesOf::tonight)
      throw UsageError{{loaded->suite().file}, "it names no data, or more than one server", "add --source DATA"};
    if (loaded->suite().tables) {
      for (Suite& one : suites_of_tables(*loaded, request, load, history))
        of_tables.push_back(std::make_unique<SuiteMeasurer>(std::move(one), request));
    } else {
      keep_sources_apart(loaded->suite(), history);
      of_tables.push_back(std::move(loaded));
    }
  }
  std::erase_if(of_tables, [](const auto& loaded) {
    return loaded->selection().checks.empty() && !loaded->suite().checks.empty();
  });
  if (of_tables.empty())
    throw UsageError{{},
                     request.only.empty() ? "no check is for that table" : "no check of that name is for that table"};
  return of_tables;
}

}  // namespace tidemark
