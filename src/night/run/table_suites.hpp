#pragma once

#include "config/suite/suite.hpp"

namespace tidemark {

using SourcesByTable = std::map<std::string, Source>;

[[nodiscard]] bool is_for_table(const Check& check, const std::string& table);

/// What dbt's manifest adds, beside checks.
struct FromDbt {
  FactsByTable facts{};
  std::set<std::string> tested{};  ///< They must be there.
  std::set<std::string>
      only_tested{};  ///< Views that the suite does not name. They get only the checks that name them.
};

/// Makes the suite of each of a source's tables.
class TableSuites {
 public:
  /// `present` are all the tables that are there, and `suite` gains warnings of those that it names in vain. `renames`
  /// has the new names by the old.
  TableSuites(Suite suite, SourcesByTable present, const Tags& renames, const FromDbt& dbt);

  [[nodiscard]] Suite of(const std::string& table, Source source) const;

 private:
  void spell_as_the_source_does(const Tags& renames);

  Suite suite_;
  SourcesByTable present_;
  FactsByTable facts_;
  std::set<std::string> only_tested_;
};

}  // namespace tidemark
