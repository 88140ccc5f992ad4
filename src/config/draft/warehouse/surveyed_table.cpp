#include "config/draft/warehouse/surveyed_table.hpp"

#include <algorithm>

namespace tidemark {

const SurveyedColumn* SurveyedTable::serial_key() const {
  constexpr double k_most_numbers_for_a_row = 3;
  const SurveyedColumn* key = facts.key.size() == 1 ? survey.column(facts.key[0]) : nullptr;
  return key != nullptr && key->is_whole && key->most - key->least < k_most_numbers_for_a_row * survey.rows ? key
                                                                                                            : nullptr;
}

bool has_word(const std::string& name, const Names& stems) {
  const std::string folded = lower(name);
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool starts_word =
        at == 0 || !is_letter(name[at - 1]) || (name[at] != folded[at] && name[at - 1] == folded[at - 1]);
    if (starts_word &&
        std::ranges::any_of(stems, [&](const std::string& stem) { return folded.compare(at, stem.size(), stem) == 0; }))
      return true;
  }
  return false;
}

bool is_named_as_derived(const std::string& table) {
  return has_word(table, {"fct", "fact", "mart", "agg", "summary", "rollup", "rpt", "report", "stats", "kpi",
                          "analytic", "enriched", "wide", "daily", "weekly", "monthly"});
}

}  // namespace tidemark
