#include "night/run/suite_measurer.hpp"

#include <algorithm>
#include <filesystem>

#include <cmath>
#include <utility>
#include "base/mistakes.hpp"
#include "data/engine/respelling.hpp"
#include "data/place/written_source.hpp"
#include "measure/analyzer/measurable.hpp"
#include "measure/pattern/search.hpp"

namespace tidemark {
namespace {

/// A pattern over history would not see tonight's points and verdicts without the checks that make them.
bool feeds(const Check& check, const Check& fed) {
  if (!fed.is_on_history() || check.pattern() != nullptr) return false;
  const PatternCheck* pattern = fed.pattern();
  return !pattern->over || std::ranges::any_of(check.condition.leaves(), [&](const Leaf* leaf) {
    return leaf->metric.key() == pattern->over->key() && check.by == fed.by;
  });
}

}  // namespace

SuiteMeasurer::SuiteMeasurer(const std::string& path, const RunRequest& request) : engine_options_{request.engine} {
  SuiteOverrides overrides = request.overrides;
  overrides.check_sql = [this](const Leaf& leaf, const Suite& suite) {
    suite_.zone = suite.zone;
    if (leaf.pattern) check_conditions(leaf.pattern->pattern, engine());
    const std::optional<Metric> metric = leaf.pattern ? leaf.pattern->over : leaf.metric;
    // A file of rules is checked also before it has a source.
    if (metric && (suite.source || suite.needs_source))
      check_measurable(*metric, leaf.where, leaf.is_for_duckdb ? Source{} : suite.source.value_or(Source{}),
                       [this]() -> Engine& { return engine(); });
  };
  suite_ = load_suite(path, overrides);
  select(request);
}

SuiteMeasurer::SuiteMeasurer(Suite suite, const RunRequest& request)
    : suite_{std::move(suite)}, engine_options_{request.engine} {
  select(request);
}

void SuiteMeasurer::select(const RunRequest& request) {
  if (suite_.source && !request.shows_cells) suite_.source->show_values = false;
  for (Check& check : suite_.checks) {
    if (!request.shows_cells) check.examples = 0;
  }
  only_ = request.only;
  has_wildcards_ = suite_.source && std::ranges::any_of(suite_.checks, is_wildcard_check);
  select_checks();
}

void SuiteMeasurer::select_checks() {
  selection_.checks.clear();
  for (const Check& check : suite_.checks) {
    const auto wants_it = [&](const Check& picked) {
      return (is_one_of(picked.name, only_) || is_one_of(picked.wildcard_name, only_)) &&
             (&picked == &check || feeds(check, picked));
    };
    if (only_.empty() || std::ranges::any_of(suite_.checks, wants_it)) selection_.checks.push_back(&check);
  }
}

void SuiteMeasurer::expand_wildcards(const MetricsOf& metrics_of) {
  if (!std::exchange(has_wildcards_, false)) return;
  tidemark::expand_wildcards(suite_, metrics_of);
  select_checks();
}

void SuiteMeasurer::expand_wildcards(const MeasureOptions& options) {
  if (!has_wildcards_) return;
  options_ = options;
  Names columns;
  for (const Column& column : data().columns_and_fields()) columns.push_back(column.name);
  expand_wildcards([&](const Metric& wildcard) { return metrics_matching(wildcard, columns); });
}

Engine& SuiteMeasurer::engine() {
  if (!engine_) engine_ = std::make_unique<Engine>(engine_options_, suite_.zone);
  return *engine_;
}

Dataset& SuiteMeasurer::data() {
  if (data_) return *data_;
  Source source = dated(suite_.source.value(), suite_.zone, options_.date);
  const bool needs_other_times = looks_back(suite_) || !requests(Rows::all).requests.empty();
  if (options_.slicing && !needs_other_times)
    source.wanted_times = {options_.slicing->time_column, options_.slicing->range, needs_every_column_};
  data_ = std::make_unique<Dataset>(engine(), source);
  return *data_;
}

WholeTable& SuiteMeasurer::whole_table() {
  if (!whole_table_) whole_table_ = std::make_unique<WholeTable>(suite_, options_.date);
  return *whole_table_;
}

Measurer& SuiteMeasurer::measurer() {
  if (!measurer_) measurer_ = std::make_unique<Measurer>(data(), options_);
  return *measurer_;
}

bool SuiteMeasurer::reads_data() const {
  const auto has_events = [](const Check* check) { return check->pattern() != nullptr && check->pattern()->events; };
  return suite_.source || std::ranges::any_of(selection_.checks, has_events);
}

void SuiteMeasurer::open(const MeasureOptions& options, std::optional<FileStates> kept) {
  options_ = options;
  measurer_.reset();
  whole_table_.reset();
  data_.reset();
  notices_.clear();
  if (!suite_.source) return;
  if (suite_.absence) throw Error{*suite_.absence};
  const auto tells_of_columns = [](const Request& request) { return request.metric.unit() == Unit::columns; };
  needs_every_column_ = std::ranges::any_of(requests(Rows::of_period).requests, tells_of_columns);
  expand_wildcards(options);
  if (kept && suite_.source->incremental) {
    incremental_ = std::make_unique<IncrementalMeasurer>(engine(), dated(*suite_.source, suite_.zone, options.date),
                                                         options, std::move(*kept));
  } else {
    (void)data();
  }
}

SuiteMeasurer::Requests SuiteMeasurer::requests(Rows rows) const {
  Requests wanted;
  if (!suite_.source) return wanted;
  std::vector<const Check*> checks = selection_.checks;
  std::erase_if(checks, [&](const Check* check) {
    return (check->is_of_whole_table && options_.slicing) != (rows == Rows::all);
  });
  for (const Check* check : checks) {
    for (const Leaf* leaf : check->condition.leaves()) {
      if (leaf->pattern) continue;
      wanted.requests.push_back({leaf->metric, check->by, leaf->is_for_duckdb});
      wanted.leaves.push_back(leaf);
    }
  }
  for (const Check* check : checks) {
    for (const ReportedMetric& reported : check->reported) {
      wanted.requests.push_back({reported.metric, check->by, is_for_duckdb(reported.metric)});
      wanted.reported.push_back(&reported);
    }
  }
  return wanted;
}

/// From the states of single files where that can be, and the rest in one scan.
std::vector<Measured> SuiteMeasurer::measure_all(const std::vector<Request>& requests) {
  auto merged = incremental_ ? incremental_->measure(requests) : std::vector<std::optional<Measured>>(requests.size());
  std::vector<Request> rest;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (!merged[i]) rest.push_back(requests[i]);
  }
  std::vector<Measured> scanned = rest.empty() ? std::vector<Measured>{} : measurer().measure(rest);
  const auto has_failed = [](const Measured& one) { return one.error.has_value(); };
  if (std::ranges::any_of(scanned, has_failed) && !needs_every_column_ && options_.slicing &&
      std::ranges::any_of(data().all_columns(), &Column::is_from_folder)) {
    // The files of other times may have a column that tonight's lack, which is then empty and not missing.
    needs_every_column_ = true;
    measurer_.reset();
    data_.reset();
    scanned = measurer().measure(rest);
  }
  std::vector<Measured> results;
  results.reserve(merged.size());
  auto next = scanned.begin();
  for (std::optional<Measured>& one : merged) results.push_back(std::move(one ? *one : *next++));
  return results;
}

void SuiteMeasurer::take(const Requests& wanted, std::vector<Measured> results, Measurements& measurements) const {
  auto result = results.begin();
  for (const Leaf* leaf : wanted.leaves) measurements.values[leaf] = std::move(*result++);
  for (const ReportedMetric* reported : wanted.reported) measurements.reported[reported] = std::move(*result++);
}

Measurements SuiteMeasurer::measure(const MeasureOptions& options, std::optional<FileStates> kept) {
  open(options, std::move(kept));
  Measurements measurements;
  for (const Check* check : selection_.checks) {
    if (check->pattern() == nullptr || check->is_on_history()) continue;
    PatternCount count = count_rows(*check);
    measurements.values[check->condition.leaf()] = std::move(count.measured);
    measurements.matches[check] = std::move(count.examples);
  }
  const Requests wanted = requests(Rows::of_period);
  take(wanted, measure_all(wanted.requests), measurements);
  // Many periods are measured at once only for the past, of which all the rows tell nothing.
  if (const Requests whole = requests(Rows::all); !whole.requests.empty() && options.date)
    take(whole, Measurer{data(), {.now = options.now, .date = options.date}}.measure(whole.requests), measurements);
  for (const Check* check : selection_.checks) {
    if (check->watch() != nullptr) measurements.watches[check] = profile(*check);
  }
  if (incremental_) measurements.files = incremental_->changes();
  for (const Column& column : data_ ? data_->columns_and_fields() : std::span<const Column>{})
    measurements.columns.push_back(column.name);
  return measurements;
}

Names SuiteMeasurer::explain(const MeasureOptions& options, FileStates kept) {
  if (suite_.source) suite_.source = previewed(*suite_.source);
  open(options, std::move(kept));
  std::vector<Request> wanted = requests(Rows::of_period).requests;
  Names statements = incremental_ ? incremental_->explain(wanted) : Names{};
  std::erase_if(wanted, [&](const Request& request) { return incremental_ && is_mergeable(request.metric); });
  if (!wanted.empty()) std::ranges::move(measurer().explain(wanted), std::back_inserter(statements));
  if (const std::vector<Request> whole = requests(Rows::all).requests; !whole.empty())
    std::ranges::move(Measurer{data(), {.now = options.now, .date = options.date}}.explain(whole),
                      std::back_inserter(statements));
  for (const Check* check : selection_.checks) {
    if (check->watch() != nullptr)
      std::ranges::move(explain_profiles(data(), check->watch()->rule, profile_options(*check)),
                        std::back_inserter(statements));
  }
  if (!suite_.source || suite_.source->computes_here()) return statements;
  for (std::string& sql : statements) sql = respelt(sql, data().dialect());
  return statements;
}

RuleBooks& SuiteMeasurer::next_rules() {
  if (awaited_rules_.valid()) next_rules_ = std::exchange(awaited_rules_, {}).get();
  return next_rules_;
}

std::unique_ptr<SuiteMeasurer> SuiteMeasurer::helper(std::size_t helpers) const {
  RunRequest request{.engine = engine_options_.shared_among(helpers)};
  request.engine.progress = nullptr;
  auto helper = std::make_unique<SuiteMeasurer>(suite_, request);
  // Measurements go by the addresses of their checks.
  helper->selection_.checks = selection_.checks;
  helper->has_wildcards_ = false;
  return helper;
}

ProfileOptions SuiteMeasurer::profile_options(const Check& check) {
  return {options_.slicing,
          check.examples > 0,
          options_.date.value_or(options_.now),
          suite_.unshown_columns(),
          {},
          [this, &check] { return next_rules()[check.id.key].of_rows; }};
}

RuleBook SuiteMeasurer::rules_held(const CheckId& watch) const {
  const auto found = held_rules_.find(watch.key);
  return found != held_rules_.end() ? found->second : RuleBook{};
}

Watched SuiteMeasurer::profile(const Check& check) {
  if (incremental_) notices_.emplace_back("a watch cannot be merged, and scans everything");
  try {
    const ProfileOptions options = profile_options(check);

    Profiles profiles = take_profiles(data(), check.watch()->rule, options);
    const RuleBook& held = held_rules_[check.id.key] = options.rules();
    next_rules()[check.id.key].of_rows = profiles.next_rules(held);
    if (options_.date)
      look_beyond(check, *options_.date,
                  profiles.periods.empty() ? profiles.of_no_rows : profiles.periods.begin()->second);
    return {.profiles = std::move(profiles)};
  } catch (const WatchError& problem) {
    return {.error = problem};
  }
}

void SuiteMeasurer::look_beyond(const Check& check, Timestamp night, Profile& profile) {
  Breaches& carried = next_rules()[check.id.key].of_table;
  whole_table().add_to(profile, data(), check.watch()->rule, night, carried);
  carried = profile.breaches;
}

void SuiteMeasurer::look_beyond(Timestamp night, Measurements& measurements) {
  for (auto& [check, watched] : measurements.watches) {
    const auto newest = watched.profiles.periods.find(night);
    if (newest == watched.profiles.periods.end()) continue;
    look_beyond(*check, night, newest->second);
    if (!newest->second.look_back) continue;
    const Schedule schedule = suite_.schedule();
    for (auto earlier = watched.profiles.periods.begin(); earlier != newest; ++earlier) {
      const double periods = schedule.when(night).periods - schedule.when(earlier->first).periods;
      earlier->second.ripeness =
          static_cast<int>(std::min<double>(newest->second.ripeness + std::round(periods), k_single_periods));
    }
  }
}

PatternCount SuiteMeasurer::count_rows(const Check& check) {
  const PatternCheck& wanted = *check.pattern();
  try {
    std::optional<Dataset> own;
    if (wanted.events || !suite_.source.value().computes_here()) {
      Source events = wanted.events ? *wanted.events : *suite_.source;
      events.show_values = check.examples > 0;
      own.emplace(engine(), pulled(dated(events, suite_.zone, options_.date)));
    }
    PatternCount count = count_in_rows(own ? *own : data(), check, options_);
    if (count.measured.groups.empty()) notices_.push_back(check.name + ": there are no events to match");
    if (own) notices_.insert(notices_.end(), own->notices().begin(), own->notices().end());
    return count;
  } catch (const Error& problem) {
    return {.measured = {.error = problem}};
  }
}

Job SuiteMeasurer::bind(const Metric& metric) {
  if (!measurer_) (void)measurer().measure({{metric}});  // Only a scan of all the files settles their kinds.
  return measurer().bind(metric);
}

void SuiteMeasurer::rest() {
  std::error_code ignored;
  const std::string location = suite_.source ? suite_.source->location() : "";
  if (data_ && (location == "-" || std::filesystem::is_fifo(location, ignored))) return;
  notices_ = reading_notices();
  measurer_.reset();
  incremental_.reset();
  whole_table_.reset();
  data_.reset();
  engine_.reset();
}

Names SuiteMeasurer::reading_notices() const {
  Names notices = data_ ? data_->notices() : Names{};
  for (const std::string& notice : incremental_ ? incremental_->notices() : Names{}) {
    if (!is_one_of(notice, notices)) notices.push_back(notice);
  }
  std::ranges::copy_if(notices_, std::back_inserter(notices),
                       [&](const std::string& one) { return !is_one_of(one, notices); });
  return notices;
}

Names SuiteMeasurer::notices() const {
  Names notices = reading_notices();
  for (const Error& warning : suite_.warnings) notices.push_back(full_message(warning));
  return notices;
}

}  // namespace tidemark
