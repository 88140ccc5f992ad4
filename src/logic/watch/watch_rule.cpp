#include "logic/watch/watch_rule.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/written_time.hpp"

namespace tidemark {

bool matches_column(const std::string& pattern, const std::string& name) {
  const std::string folded = lower(trim(name));
  return lower(trim(pattern)) == folded || ::fnmatch(lower(pattern).c_str(), folded.c_str(), FNM_NOESCAPE) == 0;
}

WatchRule WatchRule::parse(const Setting& setting, const Zone& zone) {
  WatchRule rule;
  if (!setting.node().is_map()) {
    if (!setting.flag()) setting.fail("a watch cannot be false", "remove the check");
    return rule;
  }
  setting.allow_only({"columns", "exclude", "key", "by", "sensitivity", "settle", "accepted"});
  if (setting["columns"].given()) rule.columns = setting["columns"].texts();
  if (rule.columns.empty()) setting["columns"].fail("a watch needs columns", "leave the key out to watch them all");
  rule.exclude = setting["exclude"].texts();
  rule.key = setting["key"].texts();
  rule.by = setting["by"].texts();
  if (setting["settle"].given()) rule.settles = setting["settle"].flag();
  for (const Setting& night : setting["accepted"].items()) {
    const std::optional<Timestamp> time = parse_written_time(night.text(), zone);
    if (!time) night.fail(excerpt(night.text()) + " is not a date", "write it like 2026-03-09");
    rule.accepted.push_back(*time);
  }
  if (setting["sensitivity"].given()) {
    const std::string sensitivity = setting["sensitivity"].choice({"low", "medium", "high"});
    rule.budget = sensitivity == "low" ? 0.001 : sensitivity == "high" ? 0.1 : rule.budget;
  }
  return rule;
}

bool WatchRule::watches(const std::string& column) const {
  const auto matches = [&](const std::string& pattern) {
    // What names a column also names its nested fields.
    return matches_column(pattern, column) || matches_column(pattern + ".*", column);
  };
  return std::ranges::any_of(columns, matches) && std::ranges::none_of(exclude, matches);
}

std::string WatchRule::scope() const {
  return digest_text(lower(join({join(columns, ","), join(exclude, ","), join(key, ","), join(by, ",")}, "\n")));
}

}  // namespace tidemark
