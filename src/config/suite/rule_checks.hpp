#pragma once

#include "config/dqdl/rules.hpp"
#include "config/suite/suite.hpp"

namespace tidemark {

enum class RuleRole { rule, analyzer };

/// One of Deequ's rules as a check of the suite, whose source and references are known by now. `primary` is the
/// ruleset's own name for its dataset. Throws UsageError.
[[nodiscard]] Check check_of_rule(const dqdl::Rule& rule, RuleRole role, const Suite& suite,
                                  const std::string& primary = {});

[[nodiscard]] bool is_ruleset(const std::string& path);
/// As `load_suite`, for a file of such rules.
[[nodiscard]] Suite load_ruleset(const std::string& path, const SuiteOverrides& overrides);

}  // namespace tidemark
