#include "measure/analyzer/planner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/database/sql.hpp"
#include "measure/analyzer/merging.hpp"

namespace tidemark {
namespace {

constexpr const char* k_period = "\"tidemark:period\"";

const char* spelling(Fold fold, const Dialect& dialect) {
  switch (fold) {
    case Fold::count:
      return "count({})";
    case Fold::sum:
      return dialect.sum;
    case Fold::exact_sum:
      return dialect.exact_sum;
    case Fold::exact_range:
      return dialect.exact_range;
    case Fold::min:
      return "min({})";
    case Fold::max:
      return "max({})";
    case Fold::mean:
      return dialect.mean;
    case Fold::variance:
      return dialect.variance;
    case Fold::correlation:
      return dialect.correlation;
    case Fold::quantile:
      return dialect.quantile;
    case Fold::data_quantile:
      return dialect.data_quantile;
    // The rest are asked only of DuckDB.
    case Fold::distinct:
      return "count(DISTINCT {})";
    case Fold::entropy:
      return "entropy({}) * ln(2)";
    case Fold::centre:
      return "CASE WHEN min({0}) = max({0}) THEN min({0}) ELSE favg({0}) END";
    case Fold::covariance:
      return "covar_pop({}, {})";
  }
  return "";
}

std::string key_name(const Column* column) { return fmt::format("\"tidemark:by{}\"", column->index); }

Names key_names(const std::vector<const Column*>& by) {
  Names names{k_period};
  for (const Column* column : by) names.push_back(key_name(column));
  return names;
}

/// Holds for the rows whose values are counted.
std::string has_key(const FrequencyRequest& wanted) {
  Names present;
  for (const Column* column : wanted.columns) present.push_back(column->value() + " IS NOT NULL");
  return join(present, wanted.whole_keys_only ? " AND " : " OR ");
}

template <class Item>
std::size_t index_of(std::vector<Item>& items, const Item& item) {
  const auto index = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
  if (index == items.size()) items.push_back(item);
  return index;
}

}  // namespace

Job bind_request(Dataset& data, const Request& request, const Surroundings& surroundings, Usage& usage) {
  const Analyzer* analyzer = find_implementation(request.metric);
  if (analyzer == nullptr) throw Error{{}, request.metric.text() + " cannot be measured"};
  Binding binding{data, request.metric, surroundings, usage};
  Job job{analyzer->plan(binding), {}, {}, {}, binding.non_finite(), binding.undefined()};
  if (surroundings.portion == Portion::part) {
    job.plan = plan_of_part(std::move(job.plan));
    job.undefined.clear();  // Other files may have values.
  }
  if (!request.metric.where().empty()) job.filter = binding.condition(request.metric.where());
  job.used = binding.used();
  for (const std::string& name : request.by) job.by.push_back(&binding.key(name));
  return job;
}

std::size_t Planner::SharedScan::add(const std::string& sql) { return index_of(aggregates, sql); }

std::size_t Planner::SharedScan::add_grouping(const std::vector<const Column*>& columns) {
  for (const Column* column : columns) index_of(by, column);
  std::vector<const Column*> sorted = columns;
  std::ranges::sort(sorted);
  return index_of(groupings, sorted);
}

Planner::Planner(Dataset& data, const std::optional<Slicing>& slicing, Usage& usage) : data_{data} {
  if (!slicing) return;
  const SlicingSql sql = render_slicing(data, *slicing, usage);
  period_ = fmt::format("coalesce({}, {})", sql.period, to_millis(k_no_time));
  in_range_ = sql.in_range;
}

std::string Planner::keyed(const std::string& rows, const std::vector<const Column*>& by,
                           const std::string& filter) const {
  // Whole, since BigQuery partitions by no float.
  Names keys{fmt::format("CAST({} AS BIGINT) AS {}", period_.empty() ? "0" : period_, k_period)};
  for (const Column* column : by)
    keys.push_back(fmt::format("coalesce({}, '') AS {}", column->label(), key_name(column)));
  Names conditions{in_range_, filter};
  std::erase(conditions, "");
  return fmt::format("(SELECT *, {} FROM {} AS source{}{}) AS keyed", join(keys, ", "), rows,
                     conditions.empty() ? "" : " WHERE ", join(conditions, " AND "));
}

std::string Planner::render(const Aggregate& aggregate, const Job& job) const {
  if (aggregate.fold == Fold::count && job.filter.empty() && job.by.empty() && period_.empty()) {
    for (const Column* column : job.used) {
      if (column->stated_count && aggregate.of == column->cell()) return sql_number(*column->stated_count);
    }
  }
  const std::string of =
      job.filter.empty() ? aggregate.of : fmt::format("CASE WHEN {} THEN {} END", job.filter, aggregate.of);
  return spell(spelling(aggregate.fold, data_.dialect()), of, aggregate.with);
}

std::string Planner::render(const SharedScan& scan, bool dry) const {
  const std::string source = keyed(rows(), scan.by, dry ? "false" : "");
  Names values;
  for (const std::string& aggregate : scan.aggregates) values.push_back(sql_double(aggregate));
  if (scan.by.empty() && period_.empty()) return fmt::format("SELECT 0e0, 0e0, {} FROM {}", join(values, ", "), source);
  Names sets;
  std::string which = "CASE";
  for (const auto& grouping : scan.groupings) {
    which += " WHEN true";
    for (const Column* column : scan.by) {
      which += fmt::format(" AND {} IS {}NULL", key_name(column),
                           std::ranges::find(grouping, column) == grouping.end() ? "" : "NOT ");
    }
    which += fmt::format(" THEN {}e0", sets.size());
    sets.push_back("(" + join(key_names(grouping), ", ") + ")");
  }
  // One row more than the limits allow is enough to know that one of them is broken.
  const std::size_t limit = period_.empty() ? scan.groupings.size() * k_max_segments : k_max_groups;
  return fmt::format("SELECT {} END, {}, {} FROM {} GROUP BY GROUPING SETS ({}) LIMIT {}", which,
                     join(key_names(scan.by), ", "), join(values, ", "), source, join(sets, ", "), limit + 1);
}

Scope Planner::scope(const Job& job) const {
  Names no_keys(job.by.size() + 1, "''");
  no_keys[0] = sql_number(static_cast<double>(to_millis(k_no_group)));
  const bool grouped = !job.by.empty() || !period_.empty();
  return {keyed(rows(), job.by, job.filter), join(key_names(job.by), ", "), grouped ? join(no_keys, ", ") : "0e0",
          grouped};
}

Scope Planner::scope(const Job& job, const Group& group) const {
  Names values{std::to_string(to_millis(group.period))};
  for (const std::string& label : group.segment) values.push_back(sql_text(label));
  const Scope all = scope(job);
  Names tests = key_names(job.by);
  for (std::size_t i = 0; i < tests.size(); ++i) tests[i] += " = " + values[i];
  return {fmt::format("(SELECT * FROM {} WHERE {}) AS own", all.rows, join(tests, " AND ")), all.keys,
          join(values, ", ")};
}

bool Planner::counts_in_scan(const Job& job) const {
  const FrequencyRequest& wanted = job.plan.frequencies.value();
  // Parquet reads one column alone, and groups a dictionary faster than it hashes it. Entropy's table cannot spill.
  return wanted.columns.size() == 1 && (data_.format() != Format::parquet || data_.is_small()) &&
         data_.dialect().counts_distinct_in_scan &&
         (wanted.needs == Needs::groups ||
          (wanted.needs == Needs::entropy && (wanted.columns[0]->has_few_values || data_.is_small())));
}

std::optional<TallyRequest> Planner::tally_for(const Job& job) const {
  if (!data_.dialect().counts_distinct_in_scan) return std::nullopt;
  const FrequencyRequest& wanted = job.plan.frequencies.value();
  const bool is_grouped = !job.by.empty() || !period_.empty();
  const Column* alone = wanted.columns.size() == 1 && !is_grouped ? wanted.columns[0] : nullptr;
  const auto where_counted = [&](const std::string& value) {
    return fmt::format("CASE WHEN ({}) AND ({}) THEN {} END", job.filter.empty() ? "true" : job.filter, has_key(wanted),
                       value);
  };
  if (alone != nullptr && alone->has_few_values && alone->kind() == Kind::text && !data_.is_small())
    return {{TallyRequest::Kind::few_values, job.filter.empty() ? alone->key() : where_counted(alone->key())}};
  if (wanted.needs != Needs::singles || (alone != nullptr && !alone->may_be_key)) return std::nullopt;
  if (alone != nullptr) return {{TallyRequest::Kind::key_proof, where_counted(proved_key(*alone))}};
  Names parts = is_grouped ? key_names(job.by) : Names{};
  for (const Column* column : wanted.columns) parts.push_back(column->key());
  return {{TallyRequest::Kind::key_proof, where_counted("CAST(hash(" + join(parts, ", ") + ") >> 1 AS BIGINT)")}};
}

std::string Planner::frequency_query(const Job& job, int part, int parts) const {
  const FrequencyRequest& wanted = job.plan.frequencies.value();
  const Scope rows = scope(job);
  Names values;
  for (const Column* column : wanted.columns) values.push_back(column->key());
  std::string counted = has_key(wanted);
  // Hashed twice, or a part's values would crowd into a part of DuckDB's own hash table.
  if (parts > 1) counted = fmt::format("({}) AND hash(hash({})) % {} = {}", counted, join(values, ", "), parts, part);
  const std::string keys = rows.grouped ? rows.keys + ", " : "";
  return fmt::format(
      "SELECT {0}, sum(n), count(*), count(CASE WHEN n = 1 THEN 1 END), ln(sum(n)) - {6} / sum(n) "
      "FROM (SELECT {1}CAST(count(*) AS DOUBLE PRECISION) AS n FROM {2} WHERE {3} GROUP BY {1}{4}) AS counts{5}",
      rows.grouped ? rows.keys : rows.no_keys, keys, rows.rows, counted, join(values, ", "),
      rows.grouped ? " GROUP BY " + rows.keys : "",
      spell(data_.dialect().sum, "CASE WHEN n > 1 THEN n * ln(n) ELSE 0 END"));
}

}  // namespace tidemark
