#include "front/app/lint.hpp"

#include "base/document.hpp"
#include "config/suite/pattern_parser.hpp"
#include "config/suite/rule_checks.hpp"
#include "measure/pattern/search.hpp"
#include "night/rollup/rollup.hpp"
#include "night/rollup/template.hpp"
#include "night/run/suite_measurer.hpp"

namespace tidemark {
namespace {

LintedFile lint_file(const std::string& path) {
  if (is_template(path)) return {path, counted(lint_template(path), "dataset")};
  if (!is_ruleset(path) && read_document(path)["steps"].is_list()) {
    const Pattern pattern = load_pattern(path);
    Engine engine;
    check_conditions(pattern, engine);
    return {path, counted(pattern.steps.size(), "step")};
  }
  const SuiteMeasurer loaded{path, {.overrides = {.notify = Notify::checked}}};
  return {path, counted(loaded.suite().checks.size(), "check"), loaded.suite().warnings};
}

}  // namespace

std::vector<LintedFile> lint(const Names& paths) {
  std::vector<LintedFile> files;
  Mistakes mistakes;
  for (const std::string& path : paths) mistakes.attempt([&] { files.push_back(lint_file(path)); });
  mistakes.raise();
  return files;
}

}  // namespace tidemark
