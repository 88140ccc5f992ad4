#pragma once

#include <list>

#include "base/mistakes.hpp"
#include "base/setting.hpp"
#include "config/odcs/contract.hpp"

namespace tidemark {

/// A suite's file with those that it includes, as one mapping whose values still know where they were written.
class SuiteDocument {
 public:
  /// Throws UsageError for a file that cannot be read, and for files that include each other.
  explicit SuiteDocument(const std::string& path);
  /// For what has no file.
  SuiteDocument(const std::string& path, Node keys) : files_{{path, std::move(keys)}} {}

  /// Whether a variable under the key is not set, in any of the files.
  [[nodiscard]] std::vector<Error> unset_variables(const std::string& key) const;
  void erase(const std::string& key);
  void expand_variables(Mistakes& mistakes);
  /// Throws UsageError.
  void allow_only(const Names& keys) const;

  /// The suite's own, or else that of the last file included that has it. A suite's identity is never inherited.
  [[nodiscard]] Setting operator[](std::string_view key) const;
  /// Each file's, the included ones first.
  [[nodiscard]] std::vector<Setting> each(std::string_view key) const;
  /// Those that it includes, or itself. They have no keys of a suite.
  [[nodiscard]] const std::list<odcs::Contract>& contracts() const { return contracts_; }
  [[nodiscard]] bool is_contract() const {
    return !contracts_.empty() && contracts_.back().root().where().file == path();
  }
  void set_own_keys(Node keys) { files_.back().content = std::move(keys); }

  [[nodiscard]] const std::string& path() const { return files_.back().path; }

 private:
  struct File {
    std::string path;
    Node content;

    [[nodiscard]] Setting root() const { return {content, path, "the suite"}; }
  };

  void add(const std::string& path, Names including);

  std::list<File> files_;  // Each after those that it includes.
  std::list<odcs::Contract> contracts_;
};

}  // namespace tidemark
