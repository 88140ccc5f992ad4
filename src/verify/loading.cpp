#include "verify/loading.hpp"

#include <algorithm>

#include "core/mistakes.hpp"
#include "pattern/search.hpp"

namespace tidemark {

EngineOptions engine_options(const VerifyOptions& options) {
  return {options.memory_limit, options.threads, options.progress};
}

Node reading_options_node(const VerifyOptions& options) {
  Node mapping;
  for (const auto& [key, values] : options.reading_options) {
    if (!values.empty())
      mapping.entry(key) = values.size() == 1 ? Node{values[0]} : Node{Node::List{values.begin(), values.end()}};
  }
  return mapping;
}

LoadedSuite::LoadedSuite(const std::string& path, const VerifyOptions& options, bool needs_notify,
                         const std::string& time_column)
    : engine_options_{engine_options(options)} {
  SuiteOverrides overrides{options.source, reading_options_node(options), options.timezone, options.tags, time_column,
                           needs_notify};
  overrides.check_sql = [this](const Test& test, const Suite& suite) {
    suite_.zone = suite.zone;
    if (test.pattern) check_conditions(test.pattern->pattern, engine());
    const std::optional<Metric> metric = test.pattern ? test.pattern->over : test.metric;
    if (metric && suite.source) check_measurable(*metric, test.where, [this]() -> Engine& { return engine(); });
  };
  suite_ = load_suite(path, overrides);
  if (suite_.source && !options.examples) suite_.source->show_values = false;
  for (const Check& check : suite_.checks) {
    if (options.only.empty() || is_one_of(check.name, options.only)) checks_.push_back(&check);
  }
}

Engine& LoadedSuite::engine() {
  if (!engine_) engine_ = std::make_unique<Engine>(engine_options_, suite_.zone);
  return *engine_;
}

void LoadedSuite::measure(const MeasureOptions& options) {
  std::vector<Request> requests;
  std::vector<const Test*> tests;
  if (suite_.source) data_ = std::make_unique<Dataset>(engine(), dated(*suite_.source, suite_.zone, options.date));
  for (const Check* check : checks_) {
    if (check->test.pattern) count_rows(*check, options);
    for (const Test* test : check->test.leaves()) {
      if (!suite_.source || test->pattern) continue;
      requests.push_back({test->metric, check->by});
      tests.push_back(test);
    }
  }
  if (requests.empty()) return;
  measurer_ = std::make_unique<Measurer>(*data_, options);
  std::vector<Measured> results = measurer_->measure(requests);
  for (std::size_t i = 0; i < tests.size(); ++i) measured_[tests[i]] = std::move(results[i]);
}

void LoadedSuite::count_rows(const Check& check, const MeasureOptions& options) {
  const PatternCheck& wanted = check.test.pattern.value();
  PatternCount& count = counts_[&check.test];
  if (wanted.reads_history) return;
  try {
    std::optional<Dataset> own;
    if (wanted.events) own.emplace(engine(), dated(*wanted.events, suite_.zone, options.date));
    count = count_in_rows(own ? *own : *data_, check, options);
    if (own) notices_.insert(notices_.end(), own->notices().begin(), own->notices().end());
  } catch (const Error& problem) {
    count.measured.error = problem;
  }
}

const PatternCount& LoadedSuite::count_stored(const Scene& scene, const std::string& cursor_name,
                                              std::span<const Unsaved> unsaved) {
  return counts_[&scene.check.test] = count_in_history(scene, engine(), cursor_name, unsaved);
}

Names LoadedSuite::examples(const Check& check, const Tags& tags) {
  Names segment;
  for (const std::string& column : check.by) segment.push_back(tags.contains(column) ? tags.at(column) : "");
  if (check.test.pattern) return counts_[&check.test].examples[segment];
  if (!measurer_ || check.examples == 0) return {};
  return measurer_->examples({check.test.metric, check.by}, segment, check.examples);
}

Names LoadedSuite::notices() const {
  Names notices = data_ ? data_->notices() : Names{};
  notices.insert(notices.end(), notices_.begin(), notices_.end());
  for (const Error& warning : suite_.warnings) notices.push_back(full_message(warning));
  return notices;
}

std::vector<std::unique_ptr<LoadedSuite>> load_suites(const Names& paths, const VerifyOptions& options,
                                                      bool needs_notify, const std::string& time_column) {
  std::vector<std::unique_ptr<LoadedSuite>> suites;
  Mistakes mistakes;
  for (const std::string& path : paths)
    mistakes.attempt(
        [&] { suites.push_back(std::make_unique<LoadedSuite>(path, options, needs_notify, time_column)); });
  mistakes.raise();
  Names names;
  std::map<std::pair<std::string, Tags>, std::string> files;
  for (const auto& loaded : suites) {
    const Suite& suite = loaded->suite();
    for (const Check& check : suite.checks) names.push_back(check.name);
    const auto [first, is_new] = files.emplace(
        std::pair{choose_repository(options.repository, &suite) + "\n" + suite.name, suite.tags}, suite.file);
    if (!is_new)
      mistakes.add({{suite.file},
                    first->second + " is also named " + excerpt(suite.name) + ", and has the same tags",
                    "give one of them its own 'dataset' or 'name'"});
  }
  for (const std::string& wanted : options.only) {
    if (!is_one_of(wanted, names))
      mistakes.add({{"--only"}, "no check is named " + excerpt(wanted), suggest(wanted, names)});
  }
  mistakes.raise();
  std::erase_if(suites, [](const auto& loaded) { return loaded->checks().empty(); });
  return suites;
}

}  // namespace tidemark
