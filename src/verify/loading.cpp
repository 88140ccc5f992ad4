#include "verify/loading.hpp"

#include <algorithm>

#include "core/mistakes.hpp"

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
  overrides.check_metric = [this](const Metric& metric, const Location& where, const Zone& zone) {
    suite_.zone = zone;
    check_measurable(metric, where, [this]() -> Engine& { return engine(); });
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
  Source source = suite_.source.value();
  source.path = expand_date(source.path, suite_.zone, options.date);
  data_ = std::make_unique<Dataset>(engine(), source);
  measurer_ = std::make_unique<Measurer>(*data_, options);
  std::vector<Request> requests;
  std::vector<const Test*> tests;
  for (const Check* check : checks_) {
    for (const Test* test : check->test.leaves()) {
      requests.push_back({test->metric, check->by});
      tests.push_back(test);
    }
  }
  std::vector<Measured> results = measurer_->measure(requests);
  for (std::size_t i = 0; i < tests.size(); ++i) measured_[tests[i]] = std::move(results[i]);
}

Names LoadedSuite::examples(const Check& check, const Tags& tags) {
  if (!measurer_ || check.examples == 0) return {};
  Names segment;
  for (const std::string& column : check.by) segment.push_back(tags.at(column));
  return measurer_->examples({check.test.metric, check.by}, segment, check.examples);
}

Names LoadedSuite::notices() const {
  Names notices = data_ ? data_->notices() : Names{};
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
