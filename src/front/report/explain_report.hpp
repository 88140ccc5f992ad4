#pragma once

#include "front/app/explain.hpp"
#include "front/report/output.hpp"

namespace tidemark {

/// What it has learnt, with the rules between columns.
[[nodiscard]] Names sentences_of(const ExplainedWatch& watch);
[[nodiscard]] std::string rule_sentence(const StandingRule& standing);

[[nodiscard]] Output explain_output(const std::vector<ExplainedWatch>& watches);

}  // namespace tidemark
