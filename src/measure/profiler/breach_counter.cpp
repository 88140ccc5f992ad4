#include "measure/profiler/breach_counter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/database/sql.hpp"

namespace tidemark {
namespace {

constexpr std::int64_t k_nights_between_searches = 7;
/// Of each table's columns of numbers, so many are tried.
constexpr std::size_t k_most_totals = 8;
constexpr std::size_t k_most_factors = 6;
/// A total is taken for a rule where no more of the parents differ, and so many agree in other than a 0 or a 1.
constexpr double k_most_unlike = 0.1;
constexpr double k_least_telling = 30;
/// A parent of more rows each is a list of things, of which a new one may well have none yet.
constexpr double k_most_rows_of_a_parent = 10;

/// The SQL of one reference. Its two sides are called `own` and `theirs`.
class LinkSql {
 public:
  LinkSql(Dataset& data, Dataset& parent, const std::string& column, const std::string& key)
      : data_{data}, parent_{parent}, column_{data.column(column)}, key_{parent.column(key)} {}

  /// Labels are slower, but one stray word makes a column text on one side only.
  [[nodiscard]] std::string value_of(const Column& column) const {
    const bool are_numbers = column_.kind() == Kind::number && key_.kind() == Kind::number &&
                             !column_.is_compared_as_text() && !key_.is_compared_as_text();
    return are_numbers ? column.value() : "CAST(" + column.label() + " AS VARCHAR)";
  }

  [[nodiscard]] bool can_total(const Breach& total) const {
    const auto is_number = [](const Column* column) { return column != nullptr && column->kind() == Kind::number; };
    return is_number(parent_.find(total.parent_column)) &&
           std::all_of(total.columns.begin() + 1, total.columns.end(),
                       [&](const std::string& name) { return is_number(data_.find(name)); });
  }

  /// The two sides, for a FROM, with what the totals need.
  [[nodiscard]] std::string joined(const Breaches& totals, const std::string& condition) {
    for (const Breach& total : totals) (void)is_unlike(total);
    return fmt::format(
        "(SELECT {0} AS k, count(*) AS n{1} FROM {2} AS source WHERE {0} IS NOT NULL AND {3} GROUP BY 1) AS own FULL "
        "JOIN "
        "(SELECT {4} AS k{5} FROM {6} AS referenced WHERE {4} IS NOT NULL GROUP BY 1) AS theirs ON own.k = theirs.k",
        value_of(column_), listed(sums_, "s"), data_.rows(), condition, value_of(key_), listed(stated_, "t"),
        parent_.rows());
  }

  /// Null where either side has no value. Each row may have been rounded to cents.
  [[nodiscard]] std::string is_unlike(const Breach& total) {
    Names factors{sql_double("1")};
    for (const std::string& name : std::span{total.columns}.subspan(1))
      factors.push_back(sql_double(data_.column(name).value()));
    const std::size_t sum = place_in(sums_, "sum(" + join(factors, " * ") + ")");
    return fmt::format("abs({0} - own.s{1}) > least(0.0051 * (own.n + 1), 0.4) + 1e-6 * abs({0})", stated(total), sum);
  }

  [[nodiscard]] std::string stated(const Breach& total) {
    return fmt::format("theirs.t{}",
                       place_in(stated_, "max(" + sql_double(parent_.column(total.parent_column).value()) + ")"));
  }

  [[nodiscard]] const Column& column() const { return column_; }

 private:
  static std::size_t place_in(Names& aggregates, const std::string& aggregate) {
    if (!is_one_of(aggregate, aggregates)) aggregates.push_back(aggregate);
    return static_cast<std::size_t>(std::ranges::find(aggregates, aggregate) - aggregates.begin());
  }

  static std::string listed(const Names& aggregates, const char* prefix) {
    std::string text;
    for (std::size_t i = 0; i < aggregates.size(); ++i) text += fmt::format(", {} AS {}{}", aggregates[i], prefix, i);
    return text;
  }

  Dataset& data_;
  Dataset& parent_;
  const Column& column_;
  const Column& key_;
  Names sums_;
  Names stated_;
};

Names amounts_of(const Dataset& data, const Names& ids, std::size_t most) {
  Names amounts;
  for (const Column& column : data.columns()) {
    const auto is_it = [&](const std::string& id) { return data.find(id) == &column; };
    if (column.kind() == Kind::number && std::ranges::none_of(ids, is_it) && amounts.size() < most)
      amounts.push_back(column.name);
  }
  return amounts;
}

/// For each of the parent's columns, the simplest first.
Breaches possible_totals(const Dataset& data, const Dataset& parent, const TableFacts& facts, const Breach& orphans) {
  Names ids = facts.key;
  for (const auto& [column, key] : facts.references) ids.push_back(column);
  const Names amounts = amounts_of(data, ids, k_most_factors);
  const std::string& link = orphans.columns[0];
  std::vector<Names> sums{{link}};
  for (const std::string& amount : amounts) sums.push_back({link, amount});
  for (auto a = amounts.begin(); a != amounts.end(); ++a) {
    for (auto b = a + 1; b != amounts.end(); ++b) sums.push_back({link, *a, *b});
  }
  Breaches totals;
  for (const std::string& total : amounts_of(parent, {orphans.parent_column}, k_most_totals)) {
    for (const Names& columns : sums) totals.push_back({BreachForm::parent_total, columns, orphans.parent, total});
  }
  return totals;
}

bool is_of_link(const Breach& breach, const Breach& orphans) {
  return breach.parent == orphans.parent && breach.columns[0] == orphans.columns[0];
}

/// A column has one total.
void keep_if_best(Breach total, Breaches& found) {
  const auto rival = std::ranges::find(found, total.parent_column, &Breach::parent_column);
  if (rival == found.end()) return found.push_back(std::move(total));
  if (total.broken < rival->broken) *rival = std::move(total);
}

std::string count_where(const std::string& test) { return sql_double("count(CASE WHEN " + test + " THEN 1 END)"); }

std::string joined_key(const std::vector<const Column*>& key) {
  Names labels;
  for (const Column* column : key)
    labels.push_back(key.size() == 1 ? column->key() : "CAST(" + column->label() + " AS VARCHAR)");
  return join(labels, " || chr(31) || ");
}

}  // namespace

std::optional<Breach> count_taken_keys(Dataset& data, const TableScope& scope) {
  const std::vector<const Column*> key = stated_columns(data, scope.facts.key);
  if (key.empty()) return std::nullopt;
  const Row counts = data.query(fmt::format(
      "SELECT {0}, {1} FROM (SELECT count(*) AS n FROM {2} AS source WHERE ({3}) IS NOT NULL AND {4} GROUP BY {3}) AS "
      "counts",
      sql_double("sum(n - 1)"), sql_double("sum(n)"), data.rows(), joined_key(key), scope.condition(data)))[0];
  Breach taken{.form = BreachForm::key_taken, .broken = counts[0].number_or(0), .of = counts[1].number_or(0)};
  for (const Column* column : key) taken.columns.push_back(column->name);
  return taken;
}

Breaches count_link(Dataset& data, const TableScope& scope, const std::string& column, Dataset& parent,
                    const Breaches& before) {
  const ParentKey& key = scope.facts.references.at(column);
  if (stated_columns(data, {column}).empty()) return {};
  Breach orphans{BreachForm::orphans, {data.column(column).name}, key.table, parent.column(key.column).name};
  Usage usage;
  for (const Column& theirs : parent.columns()) usage[theirs.index].as_key = true;
  parent.confirm(usage);
  LinkSql sql{data, parent, column, key.column};

  Breaches totals;
  std::ranges::copy_if(before, std::back_inserter(totals), [&](const Breach& one) {
    return one.form == BreachForm::parent_total && is_of_link(one, orphans) && sql.can_total(one);
  });
  const std::size_t known = totals.size();
  const bool is_new = std::ranges::none_of(before, [&](const Breach& one) { return is_of_link(one, orphans); });
  if (is_new || scope.schedule.when(scope.night).number() % k_nights_between_searches == 0) {
    for (Breach& total : possible_totals(data, parent, scope.facts, orphans)) {
      if (std::ranges::count(std::span{totals}.first(known), total.parent_column, &Breach::parent_column) == 0)
        totals.push_back(std::move(total));
    }
  }

  Names selected{sql_double("sum(CASE WHEN theirs.k IS NULL THEN own.n END)"), sql_double("sum(own.n)"),
                 count_where("own.k IS NULL"), sql_double("count(theirs.k)")};
  for (const Breach& total : totals) {
    const std::string unlike = sql.is_unlike(total);
    selected.insert(selected.end(), {count_where(unlike), count_where("(" + unlike + ") IS NOT NULL"),
                                     count_where(fmt::format("NOT ({}) AND abs({}) > 1", unlike, sql.stated(total)))});
  }
  const Row counts =
      data.query(fmt::format("SELECT {} FROM {}", join(selected, ", "), sql.joined(totals, scope.condition(data))))[0];
  auto count = counts.begin();
  const auto next = [&] { return (count++)->number_or(0); };

  orphans.broken = next();
  orphans.of = next();
  Breaches found{orphans,
                 {BreachForm::childless, orphans.columns, orphans.parent, orphans.parent_column, next(), next()}};
  // Of a part of the rows, most parents have none.
  if (scope.start() || orphans.of > k_most_rows_of_a_parent * found.back().of) found.pop_back();
  Breaches new_totals;
  for (std::size_t i = 0; i < totals.size(); ++i) {
    totals[i].broken = next();
    totals[i].of = next();
    const bool holds = next() >= k_least_telling && totals[i].broken <= k_most_unlike * totals[i].of;
    if (i < known) found.push_back(totals[i]);
    if (i >= known && holds) keep_if_best(totals[i], new_totals);
  }
  std::ranges::move(new_totals, std::back_inserter(found));
  return found;
}

std::string offending_rows(Dataset& data, const Breach& breach, Dataset* parent, const std::string& key) {
  if (breach.form == BreachForm::key_taken)
    return fmt::format("({0}) IN (SELECT {0} FROM {1} AS others GROUP BY 1 HAVING count(*) > 1)",
                       joined_key(stated_columns(data, breach.columns)), data.rows());
  if (parent == nullptr || breach.form == BreachForm::childless) return {};
  const bool is_total = breach.form == BreachForm::parent_total;
  LinkSql sql{data, *parent, breach.columns[0], key};
  // NOT IN would run for ever in a server, on a parent that outgrows its memory.
  return fmt::format("{} IN (SELECT own.k FROM {} WHERE {})", sql.value_of(sql.column()),
                     sql.joined(is_total ? Breaches{breach} : Breaches{}, "true"),
                     is_total ? sql.is_unlike(breach) : "theirs.k IS NULL");
}

}  // namespace tidemark
