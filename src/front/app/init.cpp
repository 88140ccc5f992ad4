#include "front/app/init.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include "base/address.hpp"
#include "base/date_pattern.hpp"
#include "base/files.hpp"
#include "config/draft/dbt.hpp"
#include "config/draft/dbt_project.hpp"
#include "config/draft/kept_keys.hpp"
#include "config/draft/skywalking.hpp"
#include "config/draft/tables_draft.hpp"
#include "data/place/database_origin.hpp"
#include "front/app/inputs.hpp"
#include "night/run/rehearsal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_usual_skywalking = 8;

/// A suite's paths start from its own folder.
std::string as_seen_from(const std::string& suite, const std::string& path) {
  namespace fs = std::filesystem;
  if (suite.empty() || !Address{path}.is(Address::Kind::path) || fs::path{path}.is_absolute())
    return without_secrets(path);
  const fs::path whole = fs::path{canonical_path(fs::absolute(path).parent_path())} / fs::path{path}.filename();
  return whole.lexically_proximate(fs::path{canonical_path(suite)}.parent_path());
}

std::string suite_text(SuiteDraft draft, const InitOptions& options) {
  if (!options.output.empty() && file_exists(options.output)) keep_additions(options.output, draft);
  return write_suite(draft);
}

Initialised from_skywalking(const InitOptions& options) {
  const SuiteDraft draft = convert_skywalking(
      options.from_skywalking, static_cast<int>(options.skywalking_version.value_or(k_usual_skywalking)));
  Initialised result{suite_text(draft, options)};
  for (const std::string& note : draft.left_out) result.notices.push_back("not carried over: " + note);
  if (!options.skywalking_version)
    result.notices.emplace_back(
        "the rules count as SkyWalking 8.6 and later do; for the later alarms of 6 and 7, add --skywalking-version 6");
  return result;
}

/// The one that the options name, or else that in which the command runs.
std::optional<DbtProjectFolder> project_of(const InitOptions& options) {
  const std::map<std::string, Names>& reading = options.reading.reading_options;
  if (!options.from_skywalking.empty() || reading.contains("table") || reading.contains("query")) return std::nullopt;
  if (options.from_dbt.ends_with(".json")) return DbtProjectFolder::at(beside(options.from_dbt, ".."));
  if (!options.from_dbt.empty()) return DbtProjectFolder::at(options.from_dbt);
  return DbtProjectFolder::at(!options.data.empty() && !is_database(Address{options.data}) ? options.data : ".");
}

/// `manifest` is dbt's, or empty.
Initialised from_tables(const InitOptions& options, const TableSet& tables, const std::string& manifest, Engine& engine,
                        Timestamp now) {
  Lineage stated;
  if (!manifest.empty()) stated.add(import_dbt(manifest, tables.catalog(engine), nullptr).facts);
  Warehouse warehouse = survey_warehouse(engine, tables, options.time_column, stated, now);
  if (warehouse.tables.empty() && !warehouse.unreadable.empty()) throw Error{warehouse.unreadable.begin()->second};
  for (SurveyedTable& table : warehouse.tables) {
    if (!manifest.empty()) table.facts.built_from.clear();  // It knows better.
  }
  SuiteDraft draft = draft_for_tables({as_seen_from(options.output, tables.home.path),
                                       reading_options_node(options.reading.reading_options), options.output},
                                      warehouse, engine.zone());
  draft.settings.push_back(since_setting(now, engine.zone()));
  if (!manifest.empty())
    draft.settings.push_back({"dbt", as_seen_from(options.output, manifest),
                              "Read at each run, for tests, constraints, lineage, owners and exposures."});
  Initialised result{suite_text(draft, options),
                     {fmt::format("{} has {}, and the suite watches each", without_secrets(tables.home.path),
                                  counted(warehouse.tables.size(), "table"))}};
  const auto dated = std::ranges::count_if(warehouse.tables,
                                           [](const SurveyedTable& table) { return !table.facts.time_column.empty(); });
  if (dated > 0)
    result.notices.push_back(fmt::format("tidemark backfill gives history at once to the {} with a time column",
                                         counted(static_cast<std::size_t>(dated), "table")));
  std::ranges::copy(draft.left_out, std::back_inserter(result.notices));
  return result;
}

Initialised from_dbt(const InitOptions& options, Engine& engine) {
  WrittenSource source = options.reading.written_source(options.data);
  if (!is_database(source.address()))
    throw UsageError{{without_secrets(options.data)},
                     "--from-dbt needs the database that dbt builds",
                     "name a SQLite file, or a server's URL"};
  source.table = "*";
  const auto database = open_source_database(engine, *source.locate({}).database());
  const bool computes_here = !database->driver().can_compute();
  const SuiteDraft draft =
      convert_dbt(options.from_dbt, list_tables(*database),
                  {as_seen_from(options.output, options.data), reading_options_node(options.reading.reading_options)},
                  engine.zone(), computes_here ? &engine : nullptr);
  Initialised result{suite_text(draft, options)};
  if (computes_here) result.notices.emplace_back("any where now runs as DuckDB's SQL, in which = and LIKE mind case");
  for (const std::string& note : draft.left_out) result.notices.push_back("not carried over: " + note);
  return result;
}

Initialised from_feed(const InitOptions& options, Engine& engine, Timestamp now) {
  Feed feed{engine, options.reading.source(options.data), options.time_column, now};
  const std::string& path = feed.is_dated() ? feed.source().files()->path : options.data;
  const DataDraft draft =
      draft_suite(feed,
                  {as_seen_from(options.output, path), reading_options_node(options.reading.reading_options),
                   options.output, options.time_column, now},
                  rehearse);
  Initialised result{suite_text(draft.suite, options), feed.notices(), draft.rehearsal};
  std::ranges::copy(draft.suite.left_out, std::back_inserter(result.notices));
  return result;
}

Initialised from_data(const InitOptions& options, const std::string& manifest, Timestamp now) {
  Engine engine{options.reading.engine(), parse_zone(options.timezone)};
  const auto tables =
      options.from_dbt.empty() ? tables_at(engine, options.reading.written_source(options.data)) : std::nullopt;
  Initialised result = !options.from_dbt.empty() ? from_dbt(options, engine)
                       : tables                  ? from_tables(options, *tables, manifest, engine, now)
                                                 : from_feed(options, engine, now);
  if (without_secrets(options.data) != options.data)
    result.notices.emplace_back(
        "the suite has the URL without its password and parameters; add what it needs as ${VARIABLE}");
  return result;
}

}  // namespace

Initialised init_suite(InitOptions options, Timestamp now) {
  std::string manifest;
  if (const std::optional<DbtProjectFolder> project = project_of(options)) {
    manifest = options.from_dbt.ends_with(".json") ? options.from_dbt : project->manifest();
    if (!file_exists(manifest))
      throw UsageError{{manifest},
                       "this is a dbt project, but dbt has not written its manifest",
                       "run dbt build or dbt compile first"};
    if (options.data.empty() || DbtProjectFolder::at(options.data)) options.data = project->database();
    options.from_dbt.clear();
  }
  if (options.data.empty() == options.from_skywalking.empty())
    throw UsageError{
        {}, "init takes either DATA or --from-skywalking", "for example: tidemark init orders.csv -o orders.yaml"};
  if (has_date(options.data) && file_exists(options.data))
    throw UsageError{{options.data},
                     "the file has {date} in its very name, which a suite would take for the night's date",
                     "rename it"};
  Inputs inputs;
  inputs.add_data(options.data);
  inputs.add_argument(options.from_skywalking);
  inputs.add_argument(options.from_dbt);
  inputs.add_argument(manifest);
  // A suite that lies among its data may be written again.
  const bool is_suite = options.output.ends_with(".yaml") || options.output.ends_with(".yml");
  const bool is_read = !is_suite || options.data.empty() || !options.from_dbt.empty() ||
                       canonical_path(options.data) == canonical_path(options.output);
  if (file_exists(options.output) && is_read && inputs.includes(options.output))
    throw UsageError{{options.output}, "the suite would overwrite a file that init reads", "name another file"};
  if (!options.output.empty() && file_exists(options.output) && !options.force)
    throw UsageError{
        {options.output}, "the file exists", "name another, or add --force to write it anew, with what you have added"};
  Initialised result = options.data.empty() ? from_skywalking(options) : from_data(options, manifest, now);
  if (!options.output.empty()) replace_file(options.output, result.suite);
  return result;
}

}  // namespace tidemark
