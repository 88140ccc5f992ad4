#include "suite/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/mistakes.hpp"
#include "core/tags.hpp"
#include "core/written_time.hpp"
#include "core/yaml.hpp"
#include "suite/check_parser.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_limit_mb = 4;

/// Expands `${NAME}` and `${NAME:-default}`; `$${` is a plain `${`. It works on parsed values, so that no variable can
/// add keys to the suite.
std::string expand_variables(std::string_view text, const Location& where, Mistakes& mistakes) {
  std::string result;
  for (std::size_t start = 0; (start = text.find("${")) != std::string_view::npos;) {
    const std::size_t end = text.find('}', start);
    if ((start > 0 && text[start - 1] == '$') || end == std::string_view::npos) {
      result.append(text.substr(0, end == std::string_view::npos ? start + 1 : start)).append("{");
      text.remove_prefix(start + 2);
      continue;
    }
    const std::string_view inside = text.substr(start + 2, end - start - 2);
    const std::size_t colon = inside.find(":-");
    const std::string name{inside.substr(0, colon)};
    const char* value = std::getenv(name.c_str());
    result += text.substr(0, start);
    if (colon != std::string_view::npos && (value == nullptr || *value == 0)) {
      result += inside.substr(colon + 2);
    } else if (value != nullptr && is_utf8(value)) {
      result += value;
    } else {
      mistakes.add({where,
                    fmt::format("the environment variable {} is not {}", name, value == nullptr ? "set" : "UTF-8 text"),
                    fmt::format("set it, or give a default: ${{{}:-value}}", name)});
    }
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

Node expand(const Node& node, const std::string& file, Mistakes& mistakes) {
  Node result;
  if (node.is_text()) {
    result = expand_variables(node.text(), {file, node.line()}, mistakes);
  } else if (node.is_map()) {
    Node::Map entries;
    for (const auto& [key, value] : node.map()) entries.emplace_back(key, expand(value, file, mistakes));
    result = std::move(entries);
  } else if (node.is_list()) {
    result = Node::List{};
    for (const Node& item : node.list()) result.push(expand(item, file, mistakes));
  }
  result.set_line(node.line());
  return result;
}

Node read_document(const std::string& path) {
  try {
    std::string text = read_file(path, k_limit_mb);
    if (!contains(text, "\n"))
      std::ranges::replace(text, '\r', '\n');  // YAML allows such line ends, and yaml-cpp does not.
    return parse_yaml(text, path);
  } catch (const Error& problem) {
    throw UsageError{problem.where, problem.what(), problem.hint};
  }
}

Source parse_source(const Setting& setting) {
  Source source{.folder = beside(setting.where().file, ""), .in_suite = true};
  if (source.folder.size() > 1) source.folder.pop_back();
  if (!setting.node().is_map()) {
    source.path = setting.text();
    return source;
  }
  Names keys{"path"};
  for (const ReadingOption& option : reading_options()) keys.emplace_back(option.key);
  if (setting["null"].given()) setting["null"].fail("unknown key 'null' in source", "did you mean 'null_values'?");
  setting.allow_only(keys);
  apply_reading_options(source, setting);
  source.path = setting["path"].text();
  return source;
}

Duration parse_period(const Setting& setting) {
  const Duration period = setting.duration();
  if (period.nominal() <= Millis{0} || (period.months > 0 && period.nominal() != Duration{period.months}.nominal())) {
    setting.fail("'every' must be longer than 0, and cannot mix months with other units");
  }
  return period;
}

void read_schedule(const Setting& root, Suite& suite, Mistakes& mistakes) {
  const auto read = [&](const char* key, const auto& apply) {
    if (root[key].given()) mistakes.attempt([&] { apply(root[key]); });
  };
  read("every", [&](const Setting& value) { suite.every = parse_period(value); });
  read("lag", [&](const Setting& value) { suite.lag = value.duration(); });
  read("span", [&](const Setting& value) { suite.span = value.duration(); });
  read("max_age", [&](const Setting& value) { suite.max_age = value.duration(); });
  read("time_column", [&](const Setting& value) { suite.time_column = value.text(); });
  read("max_learning", [&](const Setting& value) {
    if (!root["since"].given())
      value.fail("'max_learning' needs 'since', the date on which the suite began",
                 "it must be in the suite, since the repository is what might get lost");
    const Timestamp since = parse_given_time(root["since"].text(), suite.zone, clock_now(), root["since"].where()).from;
    suite.learning_ends = suite.zone.add(since, value.duration());
  });
  read("since", [&](const Setting& value) {
    if (!root["max_learning"].given()) value.fail("'since' needs 'max_learning'", "add max_learning: 14d, for example");
  });
}

void read_identity(const Setting& root, const SuiteOverrides& overrides, Suite& suite) {
  suite.tags = root["tags"].tags();
  suite.name = file_stem(suite.file);
  if (root["dataset"].given()) {
    suite.name = root["dataset"].text();
    if (!suite.tags.emplace("dataset", suite.name).second && suite.tags["dataset"] != suite.name)
      root["dataset"].fail("'dataset' and the tag dataset differ");
  }
  if (root["name"].given()) suite.name = root["name"].text();
  suite.tags = merged(suite.tags, overrides.tags);
}

void read_checks(const Setting& root, const SuiteOverrides& overrides, Suite& suite, bool measures,
                 Mistakes& mistakes) {
  std::size_t examples = 0;
  mistakes.attempt([&] { examples = parse_examples(root["examples"], 3); });
  if (suite.source) suite.source->show_values = examples > 0;
  if (!root["checks"].node().is_list() || root["checks"].node().list().empty()) {
    return mistakes.add(
        {root["checks"].where(), "a suite needs a list of checks", "add 'checks:' and below it '- metric: size'"});
  }
  std::set<std::string> names;
  for (const Setting& item : root["checks"].items()) {
    mistakes.attempt([&] {
      suite.checks.push_back(parse_check(item, suite, measures, examples));
      for (const Test* test : suite.checks.back().test.leaves()) {
        if (measures && overrides.check_metric) overrides.check_metric(test->metric, test->where, suite.zone);
      }
      if (!names.insert(suite.checks.back().name).second)
        item.fail("two checks are named " + excerpt(suite.checks.back().name), "give one of them a name of its own");
    });
  }
}

}  // namespace

Suite load_suite(const std::string& path, const SuiteOverrides& overrides) {
  Node written = read_document(path);
  if (!written.is_map())
    throw UsageError{
        {path}, "this is not a suite", "a suite is a YAML mapping with a list of checks; tidemark init writes one"};
  if (!overrides.needs_notify) written.erase("notify");
  Mistakes mistakes;
  const Node document = expand(written, path, mistakes);
  const Setting root{document, path, "the suite"};
  mistakes.attempt([&] {
    root.allow_only({"name", "dataset", "source", "repository", "every", "lag", "timezone", "tags", "time_column",
                     "span", "max_age", "max_learning", "since", "examples", "notify", "checks"});
  });
  Suite suite{path};
  mistakes.attempt([&] { read_identity(root, overrides, suite); });
  mistakes.attempt([&] {
    if (root["timezone"].given()) suite.zone = Zone{root["timezone"].text(), root["timezone"].where()};
    if (!overrides.timezone.empty()) suite.zone = Zone{overrides.timezone, {"--timezone"}};
  });
  mistakes.attempt([&] {
    if (root["source"].given()) suite.source = parse_source(root["source"]);
    if (!overrides.source.empty()) {
      suite.source = suite.source.value_or(Source{});
      suite.source->path = overrides.source;
      suite.source->folder.clear();
    }
    if (suite.source) apply_reading_options(*suite.source, {overrides.reading, "", "options"});
  });
  mistakes.attempt([&] {
    if (!root["repository"].given()) return;
    const std::string location = root["repository"].text();
    suite.repository = location == "memory:" || contains(location, "://") ? location : beside(path, location);
  });
  mistakes.attempt([&] { suite.notify = parse_targets(root["notify"]); });
  read_schedule(root, suite, mistakes);
  if (!overrides.time_column.empty()) suite.time_column = overrides.time_column;
  if (!suite.time_column.empty() && !suite.every) suite.every = Duration{.days = 1};

  const bool measures = root["source"].given() || !overrides.source.empty();
  for (const char* key : {"span", "max_age", "time_column"}) {
    const bool for_source = std::string_view{key} == "time_column";
    if (root[key].given() && for_source != measures)
      suite.warnings.emplace_back(root[key].where(), fmt::format("'{}' has no effect in a suite {} a source", key,
                                                                 measures ? "with" : "without"));
  }
  read_checks(root, overrides, suite, measures, mistakes);
  mistakes.raise();
  return suite;
}

std::string choose_repository(const std::string& flag, const Suite* suite) {
  if (!flag.empty()) return flag;
  if (suite != nullptr && !suite->repository.empty()) return suite->repository;
  const char* variable = std::getenv("TIDEMARK_REPO");
  return variable != nullptr && *variable != 0 ? variable : "tidemark.db";
}

}  // namespace tidemark
