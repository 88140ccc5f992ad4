#pragma once

#include "history/open/history.hpp"
#include "night/run/suite_measurer.hpp"

namespace tidemark {

/// For each watch, the rules of its last night with rows before `time`. It only reads, since measuring takes no lock.
[[nodiscard]] RuleBooks load_rule_books(History& history, const Suite& suite, Timestamp time);

}  // namespace tidemark
