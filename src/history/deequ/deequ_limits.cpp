#include "history/deequ/deequ_limits.hpp"

#include <re2/re2.h>

namespace tidemark {
namespace {

/// Deequ compiles a pattern as it loads the file. These are what RE2 takes and Java refuses.
bool is_java_pattern(const std::string& pattern) {
  // Without the escapes and repeats that both know, any backslash or brace that is left is RE2's alone.
  static const RE2 k_common{R"(\\[pP](?:[A-Z]|\{[A-Z][a-z]?\})|\\x\{[0-9A-Fa-f]+\}|\\[^pPC]|\{\d+(?:,\d*)?\})"};
  static const RE2 k_class{R"(\[[^\[\]\\]*\])"};
  std::string rest = pattern;
  RE2::GlobalReplace(&rest, k_common, "x");
  RE2::GlobalReplace(&rest, k_class, "x");
  return rest.find_first_of("\\{[") == std::string::npos && !contains(rest, "(?P<");
}

}  // namespace

bool is_safe_for_deequ(const Metric& metric) {
  const AnalyzerInfo* info = metric.analyzer();
  if (info == nullptr || info->in_deequ == InDeequ::no) return false;
  if (metric.is("interquartile_range")) return false;           // Deequ 3.0 no longer knows it.
  if (contains(join(metric.columns(), ""), "`")) return false;  // It would read back as Spark's quoting.
  // Deequ would drop the filter, and take the value for the unfiltered metric's.
  if (info->in_deequ == InDeequ::without_where && !metric.where().empty()) return false;
  return !metric.is("pattern_match") || is_java_pattern(metric.option("pattern").text());
}

}  // namespace tidemark
