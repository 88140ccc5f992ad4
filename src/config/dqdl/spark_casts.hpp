#pragma once

#include <string>

namespace tidemark::dqdl {

/// DuckDB's SQL for Spark's cast of `value` to `type`, without ANSI mode: null where it cannot convert, a fraction cut
/// off, and Unix seconds between times and numbers.
[[nodiscard]] std::string spark_cast(const std::string& value, const std::string& type);

}  // namespace tidemark::dqdl
