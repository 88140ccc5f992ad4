#include "config/suite/suite_document.hpp"

#include <algorithm>

#include "base/document.hpp"
#include "base/files.hpp"

namespace tidemark {

SuiteDocument::SuiteDocument(const std::string& path) { add(path, {}); }

/// `including` are the canonical paths of the files that lead to this one.
void SuiteDocument::add(const std::string& path, Names including) {
  File file{path, read_document(path)};
  if (!file.content.is_map())
    throw UsageError{
        {path}, "this is not a suite", "a suite is a YAML mapping with a list of checks; tidemark init writes one"};
  if (odcs::Contract::is_one(file.content)) contracts_.emplace_back(std::exchange(file.content, Node::Map{}), path);
  including.push_back(canonical_path(path));
  Mistakes mistakes;
  const Node names = tidemark::expand_variables(file.content["include"], path, mistakes);
  mistakes.raise();
  for (const Setting& name : names.is_null() ? std::vector<Setting>{} : file.root()["include"].with(names).items()) {
    const std::string included = beside(path, name.text());
    const std::string identity = canonical_path(included);
    if (is_one_of(identity, including))
      name.fail("it includes " + excerpt(name.text()) + ", which includes it",
                "move what they share into a third file");
    if (!file_exists(included))
      name.fail("there is no file " + excerpt(included) + " to include", "the path starts from this file's folder");
    if (std::ranges::none_of(files_, [&](const File& known) { return canonical_path(known.path) == identity; }))
      add(included, including);
  }
  files_.push_back(std::move(file));
}

std::vector<Error> SuiteDocument::unset_variables(const std::string& key) const {
  Mistakes mistakes;
  for (const File& file : files_) (void)tidemark::expand_variables(file.content[key], file.path, mistakes);
  return {mistakes.found().begin(), mistakes.found().end()};
}

void SuiteDocument::erase(const std::string& key) {
  for (File& file : files_) file.content.erase(key);
}

void SuiteDocument::expand_variables(Mistakes& mistakes) {
  for (File& file : files_) file.content = tidemark::expand_variables(file.content, file.path, mistakes);
}

void SuiteDocument::allow_only(const Names& keys) const {
  Mistakes mistakes;
  for (const File& file : files_) mistakes.attempt([&] { file.root().allow_only(keys); });
  mistakes.raise();
}

Setting SuiteDocument::operator[](std::string_view key) const {
  const std::vector<Setting> given = each(key);
  return given.empty() || key == "name" || key == "dataset" ? files_.back().root()[key] : given.back();
}

std::vector<Setting> SuiteDocument::each(std::string_view key) const {
  std::vector<Setting> given;
  for (const File& file : files_) {
    if (const Setting value = file.root()[key]; value.given()) given.push_back(value);
  }
  return given;
}

}  // namespace tidemark
