#include "night/rollup/rollup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <set>

#include "base/address.hpp"
#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "data/database/drivers.hpp"
#include "data/dataset/file_database.hpp"
#include "data/place/duckdb_file.hpp"
#include "history/open/open_store.hpp"
#include "night/rollup/job.hpp"

namespace tidemark {
namespace {

constexpr std::int64_t k_max_rollup_periods = 1'000'000;

struct LoadedTemplates {
  LoadedTemplates(const Names& paths, const EngineOptions& options) : engine{options} {
    Mistakes mistakes;
    std::set<std::pair<std::string, std::string>> identities;
    for (const std::string& path : paths) {
      std::vector<RollupSpec> specs;
      mistakes.attempt([&] { specs = read_template(path); });
      for (RollupSpec& spec : specs) {
        mistakes.attempt([&] {
          if (const Address source{spec.source}; !source.is_remote_file()) (void)driver_of(source, spec.where);
          const RollupJob& job = jobs.emplace_back(std::move(spec), engine, misfit);
          if (!identities.emplace(job.summary().name, job.summary().table).second)
            throw UsageError{job.spec().where, "two datasets of one name write to one table", "rename one"};
        });
      }
    }
    mistakes.raise();
  }

  Misfit misfit;
  Engine engine;
  std::list<RollupJob> jobs;
};

void check_locations(const std::list<RollupJob>& jobs, const RollupOptions& options) {
  const Address destination{options.destination};
  const auto is_destination = [&](const Address& other) {
    return !other.is_url() && other.identity() == destination.identity();
  };
  if (const Driver& driver = driver_of(destination, {"--dest"}); !driver.tables)
    throw UsageError{{"--dest"}, fmt::format("{} can only be a source", driver.name)};
  for (const char* ending : {".csv", ".json", ".jsonl", ".parquet"}) {
    if (lower(options.destination).ends_with(ending))
      throw UsageError{{"--dest"}, "the destination is a database", "name a SQLite file, such as stats.db"};
  }
  if (!options.repository.empty() && is_destination(Address{options.repository}))
    throw UsageError{{"--repo"}, "the repository cannot be the destination's file", "name another"};
  for (const RollupJob& job : jobs) {
    const std::string& source = job.spec().source.empty() ? options.source.path : job.spec().source;
    if (source.empty())
      throw UsageError{job.spec().where, "the dataset has no source", "add --source, or give its <source> a url"};
    const Address address{source};
    if (address.is(Address::Kind::server)) (void)driver_of(address, {"--source"});
    if (address.is(Address::Kind::path) && !is_glob(source) && !file_exists(source) && !is_destination(address))
      throw Error{{source}, "there is no such file", "check the path"};
  }
}

/// The start of each job's first period.
std::vector<Timestamp> first_periods(std::list<RollupJob>& jobs, const RollupOptions& options, Timestamp newest,
                                     Names& notices) {
  if (options.range.from != Timestamp::min()) {
    std::vector<Timestamp> same(jobs.size(), options.zone.next_period(options.range.from - k_instant, options.every));
    return same;
  }
  std::vector<std::optional<Period>> done;
  // One without a past starts where the others stand, since a run may have died between two datasets.
  Timestamp fresh = newest;
  for (RollupJob& job : jobs) {
    if (const auto gap = job.first_gap())
      notices.push_back(
          fmt::format("{} has a gap from {}, which --from would fill", job.spec().name, options.zone.brief(*gap)));
    if (done.emplace_back(job.last_period())) fresh = std::min(fresh, done.back()->begin);
  }
  std::vector<Timestamp> starts;
  for (const RollupJob& job : jobs) {
    const std::optional<Period>& last = done[starts.size()];
    starts.push_back(options.zone.period_start(last ? last->end : fresh, options.every));
    if (!last)
      notices.push_back(fmt::format("{} has not run before, and starts at {}; --from reaches further back",
                                    job.spec().name, options.zone.brief(starts.back())));
  }
  return starts;
}

}  // namespace

RollupResult run_rollups(const Names& templates, const RollupOptions& options) {
  LoadedTemplates loaded{templates, options.engine};
  std::list<RollupJob>& jobs = loaded.jobs;
  check_locations(jobs, options);
  const Zone& zone = options.zone;
  RollupResult result;
  const Timestamp running = zone.period_start(zone.add(options.now, options.delay, -1), options.every);
  const Timestamp newest = zone.period_start(std::min(running - k_instant, options.range.to), options.every);
  if (options.range.from != Timestamp::min() &&
      (newest - options.range.from) / options.every.nominal() > k_max_rollup_periods)
    throw UsageError{{"--from"}, "the range has more than the limit of 1,000,000 periods", "take a shorter one"};
  if (options.range.to != Timestamp::max() && options.range.to >= running)
    result.notices.push_back(
        fmt::format("the periods from {} on are not complete, and are left for a later run", zone.brief(running)));

  const auto destination =
      open_database(Address{options.destination}, {.mode = DatabaseOptions::Mode::create, .role = "destination"});
  const auto store = options.repository.empty() ? nullptr : open_store(Address{options.repository}, Access::write);
  for (RollupJob& job : jobs) job.connect(*destination);
  const std::vector<Timestamp> starts = first_periods(jobs, options, newest, result.notices);

  std::map<std::string, std::unique_ptr<Database>> sources;
  const auto source_of = [&](const RollupJob& job) -> Database& {
    WrittenSource source = options.source;
    if (!job.spec().source.empty()) source.move_to(job.spec().source);
    std::unique_ptr<Database>& open = sources[source.path];
    if (source.connector)
      throw UsageError{{source.path}, "a rollup cannot read through ADBC", "name the database by its URL"};
    if (!open && is_duckdb_file(source.address().text()))
      open = open_duckdb_file(source.address().text(), options.engine, Zone{});
    if (!open)
      open = is_database(source.address())
                 ? open_database(source.address(), {.timeout = options.engine.timeout, .role = "source"})
                 : open_file_database(source.locate({}), options.engine, zone, result.notices);
    return *open;
  };
  for (Timestamp begin = std::ranges::min(starts); begin <= newest && !result.error;
       begin = zone.next_period(begin, options.every)) {
    auto start = starts.begin();
    for (RollupJob& job : jobs) {
      if (*start++ > begin) continue;
      try {
        job.run(
            {begin, zone.next_period(begin, options.every)}, [&]() -> Database& { return source_of(job); }, store.get(),
            options);
      } catch (const UsageError&) {
        throw;
      } catch (const Error& problem) {
        // Later datasets may read this one's rows, and a catch-up must leave no gap behind it.
        result.error =
            Error{problem.where, fmt::format("{} ({}, period {})", problem.what(), job.spec().name, zone.brief(begin)),
                  problem.hint};
        break;
      }
    }
  }
  for (const RollupJob& job : jobs) {
    result.datasets.push_back(job.summary());
    for (const std::string& notice : job.notices()) result.notices.push_back(notice);
  }
  return result;
}

std::size_t lint_template(const std::string& path) { return LoadedTemplates{{path}, {}}.jobs.size(); }

}  // namespace tidemark
