#include "config/suite/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include <utility>
#include "base/address.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "base/written_time.hpp"
#include "config/suite/check_parser.hpp"
#include "config/suite/contract_checks.hpp"
#include "config/suite/folder_suite.hpp"
#include "config/suite/per_table.hpp"
#include "config/suite/rule_checks.hpp"
#include "config/suite/suite_document.hpp"
#include "data/database/database.hpp"
#include "data/place/written_source.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

Timestamp fixed_date(const Setting& since, const Zone& zone) {
  const auto read_at = [&](Timestamp clock) { return parse_given_time(since.text(), zone, clock, since.where()).from; };
  if (read_at(clock_now()) != read_at(Timestamp{}))
    since.fail("'since' moves with the clock, so learning would never end",
               "write a date, such as " + zone.brief(zone.period_start(clock_now(), {.days = 1})));
  return read_at(Timestamp{});
}

void read_schedule(const SuiteDocument& root, Suite& suite, Mistakes& mistakes) {
  const auto read = [&](const char* key, const auto& apply) {
    if (root[key].given()) mistakes.attempt([&] { apply(root[key]); });
  };
  read("every", [&](const Setting& value) { suite.every = value.period(); });
  read("lag", [&](const Setting& value) { suite.lag = value.duration(); });
  read("span", [&](const Setting& value) { suite.span = value.duration(); });
  read("max_age", [&](const Setting& value) { suite.max_age = value.duration(); });
  read("lookback", [&](const Setting& value) { suite.lookback = value.duration(); });
  read("time_column", [&](const Setting& value) { suite.time_column = value.text(); });
  read("holidays", [&](const Setting& value) { suite.holidays = Calendar{value, suite.zone}; });
  for (const Setting& windows : root.each("quiet")) {
    for (const Setting& window : windows.items())
      mistakes.attempt([&] { suite.quiet.push_back(QuietWindow::parse(window, suite.zone)); });
  }
  read("max_learning", [&](const Setting& value) {
    if (!root["since"].given())
      value.fail("'max_learning' needs 'since', the date on which the suite began",
                 "it must be in the suite, since the repository is what might get lost");
    suite.learning_ends = suite.zone.add(fixed_date(root["since"], suite.zone), value.duration());
  });
  if (!root["max_learning"].given())
    read("since", [&](const Setting& value) { suite.history_begins = fixed_date(value, suite.zone); });
}

std::string table_name(const Suite& suite) {
  return suite.tags.contains(k_table_tag) ? suite.tags.at(k_table_tag) : suite.name;
}

void read_identity(const SuiteDocument& root, const SuiteOverrides& overrides, Suite& suite) {
  for (const Setting& tags : root.each("tags")) suite.tags = merged(suite.tags, tags.tags());
  suite.name = suite.file == k_standard_input ? "suite" : file_stem(suite.file);
  suite.is_nameless = suite.file == k_standard_input && !root["dataset"].given() && !root["name"].given();
  if (root["dataset"].given()) {
    suite.name = root["dataset"].text();
    if (!suite.tags.emplace("dataset", suite.name).second && suite.tags["dataset"] != suite.name)
      root["dataset"].fail("'dataset' and the tag dataset differ");
  }
  if (root["name"].given()) suite.name = root["name"].text();
  suite.tags = redacted(merged(suite.tags, overrides.tags));
  if (root["owner"].given()) suite.owner = root["owner"].text();
  if (root["description"].given()) suite.description = root["description"].text();
}

/// `--table` picks one of them.
TableSet read_tables(const Setting& source, WrittenSource home) {
  for (const char* key : {"table", "query"}) {
    if (source[key].given()) source[key].fail(fmt::format("a source has tables or a {}, not both", key));
  }
  if (!home.query.empty() || home.address().is(Address::Kind::input) || home.address().is(Address::Kind::web))
    source["tables"].fail("'tables' needs a database, a folder or a workbook");
  const Names patterns = source["tables"].texts();
  if (patterns.empty()) source["tables"].fail("'tables' is empty", R"(write tables: ["*"] for all)");
  std::string picked = std::exchange(home.table, {});
  return {std::move(home), patterns, source["exclude"].texts(), std::move(picked)};
}

/// A named check takes the place of an included one of that name.
std::vector<Setting> written_checks(const SuiteDocument& root) {
  std::vector<Setting> items;
  for (const Setting& list : root.each("checks")) {
    if (!list.node().is_list()) continue;
    const std::vector<Setting> own = list.items();
    for (const Setting& check : own) {
      const Node& name = check.node()["name"];
      std::erase_if(items, [&](const Setting& earlier) { return !name.is_null() && earlier.node()["name"] == name; });
    }
    items.insert(items.end(), own.begin(), own.end());
  }
  return items;
}

void read_source(const SuiteDocument& root, const SuiteOverrides& overrides, Suite& suite) {
  const Setting setting = root["source"];
  if (!setting.given() && overrides.source.empty()) return;
  WrittenSource written = setting.given() ? WrittenSource::parse(setting, {"tables", "exclude"}) : WrittenSource{};
  written.rest.suite_folder = folder_of(root.path());
  if (!overrides.source.empty()) {
    written.move_to(overrides.source);
    written.rest.is_stand_in = setting.given();
    // A plain file stands in for the rows themselves, wherever the suite would have found them.
    if (!file_head(written.path, 1).empty() && !is_database(written.address()) &&
        !written.path.ends_with(".metadata.json")) {
      written.table = written.query = written.rest.reading.snapshot = "";
    }
  }
  written.rest.references = references_of(root.each("references"), overrides.references);
  written.apply({overrides.reading, "", "options"});
  written.rest.reading.narrows_types =
      std::ranges::any_of(written_checks(root), [](const Setting& check) { return check["dqdl"].given(); });
  if (root["incremental"].given()) written.rest.incremental = root["incremental"].flag();
  if (setting.node()["tables"].is_null()) {
    if (setting.node().find("exclude") != nullptr) setting["exclude"].fail("'exclude' goes with 'tables'");
    suite.source = written.locate(setting.where());
    return;
  }
  if (suite.tags.contains(k_table_tag))
    setting["tables"].fail("each table gets its name as the tag dataset, so the suite cannot have one",
                           "use 'name' for the suite, and --table for one table");
  suite.tables = read_tables(setting, written);
  if (!suite.tables->is_folder()) written.table = "*";
  suite.source = written.locate(setting.where());
}

void read_tables_facts(const SuiteDocument& root, Suite& suite, Mistakes& mistakes) {
  for (const char* key : {"per_table", "dbt"}) {
    if (root[key].given() && root["source"].node()["tables"].is_null())
      root[key].fail(fmt::format("'{}' needs a source of many tables", key), R"(add tables: ["*"] to the source)");
  }
  if (root["dbt"].given()) suite.dbt = beside(root["dbt"].where().file, root["dbt"].text());
  for (const Setting& tables : root.each("per_table")) {
    if (!tables.node().is_map() && !tables.node().is_null())
      tables.fail("'per_table' must be a mapping", "write orders: {time_column: created_at} below it");
    for (const auto& entry : tables.node().map())
      mistakes.attempt([&] { suite.per_table[entry.first] = parse_table_facts(tables[entry.first]); });
  }
}

/// A suite that gives its own name is known by its source as written, so that each checkout of it is the same suite.
/// One that is named after its file, as any checks.yaml is, also by where that source lies.
std::string data_digest(const SuiteDocument& root) {
  const WrittenSource written =
      root["source"].given() ? WrittenSource::parse(root["source"], {"tables", "exclude"}) : WrittenSource{};
  const bool is_placed = root["name"].given() || root["dataset"].given() || written.address().is_url();
  const std::string path =
      is_placed ? without_secrets(written.path)
                : canonical_path(beside(root["source"].where().file, written.path.empty() ? "." : written.path));
  return digest_text(join({path, written.table, written.query}, "\n"));
}

/// A pattern over a metric's history needs tonight's point, and a series of its own for its count.
void complete_patterns(Suite& suite, Mistakes& mistakes) {
  std::set<std::pair<std::string, Names>> measured;
  for (const Check& check : suite.checks) {
    for (const Leaf* leaf : check.condition.leaves()) {
      if (!measured.emplace(leaf->metric.key(), check.by).second && leaf->pattern)
        mistakes.add(
            {leaf->where, "two patterns would be counted as " + leaf->metric.text(), "give each check a name"});
    }
  }
  std::vector<Check> implied;
  for (const Check& check : suite.checks) {
    const std::optional<Metric> over = check.pattern() != nullptr ? check.pattern()->over : std::nullopt;
    if (!suite.source || !over || !measured.emplace(over->key(), check.by).second) continue;
    Check& added = implied.emplace_back(Check{.condition = {Leaf{check.condition.where(), *over}}, .by = check.by});
    added.name = default_name(added);
  }
  suite.checks.insert(suite.checks.end(), implied.begin(), implied.end());
}

void read_checks(const SuiteDocument& root, const SuiteOverrides& overrides, Suite& suite, bool measures,
                 Mistakes& mistakes) {
  mistakes.attempt([&] { suite.examples = parse_examples(root["examples"], k_default_examples); });
  const std::size_t examples = suite.examples;
  const std::vector<Setting> items = written_checks(root);
  const auto is_list = [](const Setting& checks) { return checks.node().is_list() || checks.node().is_null(); };
  if ((items.empty() && suite.dbt.empty() && root.contracts().empty()) ||
      !std::ranges::all_of(root.each("checks"), is_list)) {
    return mistakes.add(
        {root["checks"].where(), "a suite needs a list of checks", "add 'checks:' and below it '- metric: size'"});
  }
  for (const odcs::Contract& contract : root.contracts())
    mistakes.attempt([&] { add_contract_checks(contract, overrides, suite); });
  std::set<std::string> names;
  for (const Setting& item : items) {
    mistakes.attempt([&] {
      suite.checks.push_back(parse_check(item, suite, measures, examples));
      for (const Leaf* leaf : suite.checks.back().condition.leaves()) {
        if ((measures || leaf->pattern) && overrides.check_sql) overrides.check_sql(*leaf, suite);
      }
      if (!names.insert(join(suite.checks.back().tables, ",") + " " + suite.checks.back().name).second)
        item.fail("two checks are named " + excerpt(suite.checks.back().name), "give one of them a name of its own");
    });
  }
  // What reading the source has to say is said for all the checks, so the strictest of them decides.
  if (suite.source)
    suite.source->show_values = examples > 0 && std::ranges::count(suite.checks, 0U, &Check::examples) == 0;
}

}  // namespace

Suite load_suite(const std::string& path, SuiteOverrides overrides) {
  if (is_ruleset(path)) return load_ruleset(path, overrides);
  std::optional<FolderSuite> folder;
  if (is_folder_suite(path))
    folder = suite_of_folder(path, overrides.timezone.empty() ? Zone{} : Zone{overrides.timezone, {"--timezone"}});
  SuiteDocument root = folder ? SuiteDocument{path, folder->keys} : SuiteDocument{path};
  Suite suite{path};
  if (folder) suite.folder = folder->dates;
  if (root.is_contract()) {
    root.set_own_keys(suite_of_contract(root.contracts().back(), overrides));
    suite.needs_source = overrides.source.empty() && root.contracts().back().place().empty();
  }
  if (overrides.notify == Notify::checked) suite.warnings = root.unset_variables("notify");
  const Node written_targets = root["notify"].node();
  if (overrides.notify == Notify::ignored || !suite.warnings.empty()) root.erase("notify");
  // It tends to name the CI job, which only a run that sends anything is in.
  if (overrides.notify != Notify::needed && !root.unset_variables("report_url").empty()) root.erase("report_url");
  Mistakes mistakes;
  root.expand_variables(mistakes);
  mistakes.attempt([&] {
    root.allow_only({"name",        "dataset",     "source",    "repository", "every",        "lag",       "timezone",
                     "tags",        "time_column", "span",      "max_age",    "max_learning", "since",     "examples",
                     "incremental", "notify",      "checks",    "owner",      "description",  "include",   "references",
                     "holidays",    "quiet",       "per_table", "lookback",   "dbt",          "report_url"});
  });
  mistakes.attempt([&] { read_identity(root, overrides, suite); });
  mistakes.attempt([&] {
    if (root["timezone"].given()) suite.zone = Zone{root["timezone"].text(), root["timezone"].where()};
    if (!overrides.timezone.empty()) suite.zone = Zone{overrides.timezone, {"--timezone"}};
  });
  mistakes.attempt([&] {
    read_source(root, overrides, suite);
    suite.data_digest = data_digest(root);
  });
  mistakes.attempt([&] {
    if (!root["repository"].given()) return;
    const std::string location = root["repository"].text();
    if (location.empty())
      root["repository"].fail("'repository' is empty", "set the variable that it reads, or leave the key out");
    suite.repository = Address{location, folder_of(root["repository"].where().file)};
  });
  mistakes.attempt([&] { suite.notify = parse_targets(root["notify"]); });
  mistakes.attempt([&] { suite.report_url = parse_report_url(root["report_url"]); });
  suite.target_names = target_names(root["notify"].given() ? root["notify"].node() : written_targets);
  read_schedule(root, suite, mistakes);
  suite.slices_each_run = !suite.time_column.empty();
  if (!overrides.time_column.empty()) suite.time_column = overrides.time_column;
  mistakes.attempt([&] { read_tables_facts(root, suite, mistakes); });
  suite.has_dated_tables =
      std::ranges::any_of(suite.per_table, [](const auto& table) { return !table.second.time_column.empty(); });
  if (suite.awaits_whole_periods() && !suite.every) suite.every = Duration{.days = 1};
  if (suite.lookback && suite.slices_each_run) suite.facts.time_column = suite.time_column;

  const bool measures = root["source"].given() || !overrides.source.empty();
  const bool has_patterns =
      std::ranges::any_of(written_checks(root), [](const Setting& check) { return check["pattern"].given(); });
  for (const char* key : {"span", "max_age", "time_column", "incremental"}) {
    const bool for_source = is_one_of(key, {"time_column", "incremental"});
    if (root[key].given() && for_source != measures && !has_patterns)
      suite.warnings.emplace_back(root[key].where(), fmt::format("'{}' has no effect in a suite {} a source", key,
                                                                 measures ? "with" : "without"));
  }
  read_checks(root, overrides, suite, measures, mistakes);
  complete_patterns(suite, mistakes);
  assign_ids(suite.checks, suite.name);
  mistakes.raise();
  if (suite.checks.empty() && suite.dbt.empty())
    throw UsageError{{path}, "it has nothing that can be checked", "give a table of the contract its properties"};
  if (suite.needs_source) suite.source.reset();
  return suite;
}

Names Suite::unshown_columns() const {
  Names columns;
  for (const Check& check : checks) {
    for (const Leaf* leaf : check.examples == 0 ? check.condition.leaves() : std::vector<const Leaf*>{})
      std::ranges::transform(leaf->metric.columns(), std::back_inserter(columns), lower);
  }
  return columns;
}

std::vector<TimeRange> Suite::quiet_times() const {
  std::vector<TimeRange> times;
  for (const QuietWindow& window : quiet) {
    if (window.is_for(table_name(*this))) times.push_back(window.range);
  }
  return times;
}

const QuietWindow* Suite::quiet_at(Timestamp time) const {
  const auto found = std::ranges::find_if(quiet, [&](const QuietWindow& window) {
    return window.range.contains(time) && window.is_for(table_name(*this));
  });
  return found != quiet.end() ? &*found : nullptr;
}

Names inputs_of(const Suite& suite) {
  Names inputs;
  if (!suite.dbt.empty()) inputs.push_back(suite.dbt);
  if (suite.source) {
    inputs.push_back(suite.source->location());
    for (const Reference& reference : suite.source->references) inputs.push_back(reference.source->location());
  }
  for (const Check& check : suite.checks) {
    for (const Leaf* leaf : check.condition.leaves()) {
      if (leaf->pattern && leaf->pattern->events) inputs.push_back(leaf->pattern->events->location());
      const Node& other = leaf->metric.option("references");
      if (other.is_text()) inputs.push_back(beside(suite.file, other.text()));
    }
  }
  return inputs;
}

Address choose_repository(const std::string& flag, const Suite* suite) {
  if (!flag.empty()) return Address{flag};
  if (suite != nullptr && !suite->repository.empty()) return suite->repository;
  const char* variable = std::getenv("TIDEMARK_REPO");
  // CI gives an empty text for a secret that is missing, and a throwaway file in its place would learn for ever.
  if (variable != nullptr && *variable == 0)
    throw UsageError{{"TIDEMARK_REPO"}, "it is empty", "give it a repository, or unset it"};
  return Address{variable != nullptr ? variable : "tidemark.db"};
}

}  // namespace tidemark
