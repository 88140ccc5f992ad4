#pragma once

#include <string>
#include <string_view>

namespace tidemark::dqdl {

/// DuckDB's SQL for what Spark's means, as it stands in a rule's string. The table `primary` becomes `data`, and the
/// clock the run's. What it does not know it leaves as it is.
[[nodiscard]] std::string from_spark_sql(std::string_view written);

}  // namespace tidemark::dqdl
