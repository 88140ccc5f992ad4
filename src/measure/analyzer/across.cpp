// Analyzers that hold the dataset against another, or that run the user's own query.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <set>
#include "data/database/sql.hpp"
#include "data/dataset/pairing.hpp"
#include "data/engine/sql_tokens.hpp"
#include "data/place/database_origin.hpp"
#include "measure/analyzer/analyzer.hpp"

namespace tidemark {
namespace {

const std::string& reference_of(const Binding& with) { return with.metric().option("references").text(); }

Names texts_or(const Node& list, const Names& otherwise) {
  Names texts;
  for (const Node& item : list.list()) texts.push_back(item.text());
  return texts.empty() ? otherwise : texts;
}

Metric metric_of(const std::string& type, const Names& columns) {
  const Node mapping = Node::Map{{"type", type}, {"columns", Node::List{columns.begin(), columns.end()}}};
  return Metric::parse({mapping, "", "metric"});
}

Plan foreign_key(Binding& with) {
  Dataset& other = with.surroundings().others->rows_of(reference_of(with));
  Usage usage;
  std::vector<const Column*> theirs;
  for (const std::string& name : texts_or(with.metric().option("key"), with.metric().columns())) {
    theirs.push_back(&other.column(name));
    usage[theirs.back()->index].as_key = true;
  }
  other.confirm(usage);
  Names selected;
  Names equal;
  Names missing;
  Names own_labels;
  Names their_labels;
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    // Compared as labels, since one stray word makes a column text on one side only.
    const Column& ours = with.key(with.name(i));
    own_labels.push_back(ours.label());
    their_labels.push_back(theirs[i]->label());
    selected.push_back(fmt::format("{} AS \"tidemark:key{}\"", theirs[i]->label(), i));
    equal.push_back(fmt::format("\"tidemark:key{}\" = {}", i, ours.label()));
    missing.push_back(ours.value() + " IS NULL");
  }
  const std::string is_exempt = with.metric().option("allow_null").flag() ? join(missing, " OR ") : "false";
  if (with.dialect().tests_subqueries_in_scan) {
    // Unlike EXISTS, IN lets the rows stream past.
    return share_keeping(fmt::format("({} OR ({}) IN (SELECT {} FROM {} AS referenced))", is_exempt,
                                     join(own_labels, " || chr(31) || "), join(their_labels, " || chr(31) || "),
                                     other.rows()));
  }
  // Elsewhere a subquery within an aggregate is refused, or runs once for each row.
  const std::string keys =
      fmt::format("(SELECT DISTINCT {} FROM {} AS referenced) AS known", join(selected, ", "), other.rows());
  return by_own_query(share_keeping("true"), [=](const Scope& scope) {
    return fmt::format(
        "SELECT {0}, count(*), count(CASE WHEN {1} OR \"tidemark:key0\" IS NOT NULL THEN 1 END) FROM {2} LEFT JOIN {3} "
        "ON {4} GROUP BY {0}",
        scope.keys, is_exempt, scope.rows, keys, join(equal, " AND "));
  });
}

Plan row_count_match(Binding& with) {
  const double theirs = with.surroundings().others->measure(reference_of(with), metric_of("size", {})).value;
  return {.aggregates = {{Fold::count, "1"}}, .finish = [theirs](const State& state) {
            return theirs > 0 ? Measurement::of(state.number(0) / theirs)
                              : Measurement::undefined("the other dataset has no rows");
          }};
}

Plan aggregate_match(Binding& with) {
  const Metric& metric = with.metric();
  const auto fold_named = [](const Node& word) { return word == "sum" ? Fold::sum : Fold::mean; };
  const std::string column = metric.option("other").is_null() ? with.name() : metric.option("other").text();
  const Node& their_fold = metric.option(metric.option("other_of").is_null() ? "of" : "other_of");
  Plan plan{.aggregates = {{fold_named(metric.option("of")), with.number(with.name())}}};
  std::optional<Measurement> theirs;
  if (metric.option("references").is_null()) {
    plan.aggregates.push_back({fold_named(their_fold), with.number(column)});
  } else {
    theirs = with.surroundings().others->measure(reference_of(with), metric_of(their_fold.text(), {column}));
  }
  plan.finish = [theirs](const State& state) {
    if (theirs && !theirs->defined()) return Measurement::undefined("in the other dataset, " + theirs->reason);
    if (!state.has(0) || (!theirs && !state.has(1))) return Measurement::undefined(k_no_values);
    const double other = theirs ? theirs->value : state.number(1);
    return Measurement::of(other != 0 ? state.number(0) / other : state.number(0) == 0 ? 1 : 0);
  };
  return plan;
}

/// Kinds of source have their own names for types, so between them only the broad kinds can be compared.
bool have_one_type(const Column& ours, const Column& theirs, bool are_stored_alike) {
  if (are_stored_alike && !ours.stored_type.empty()) return ours.type() == theirs.type();
  return ours.kind() == theirs.kind() || ours.kind() == Kind::empty || theirs.kind() == Kind::empty;
}

Plan schema_match(Binding& with) {
  Dataset& other = with.surroundings().others->where_it_is(reference_of(with));
  Usage usage;
  for (const Column& column : other.columns()) usage[column.index] = {};
  other.confirm(usage);
  const std::span<const Column> columns = with.data().columns();
  const auto agrees = [&](const Column& ours) {
    const Column* theirs = other.find(ours.name);
    return theirs != nullptr && have_one_type(with.inspect(ours), *theirs, with.data().format() == other.format());
  };
  Measurement result = Measurement::of(static_cast<double>(std::ranges::count_if(columns, agrees)) /
                                       static_cast<double>(columns.size()));
  if (columns.size() != other.columns().size())
    result = {.value = 0,
              .remark = fmt::format("it has {}, and the other {}", counted(columns.size(), "column"),
                                    other.columns().size())};
  return {.finish = [result](const State& /*state*/) { return result; }};
}

Names columns_beside(const Dataset& data, const Names& key) {
  Names names;
  for (const Column& column : data.columns()) {
    if (std::ranges::none_of(key, [&](const std::string& part) { return data.find(part) == &column; }))
      names.push_back(column.name);
  }
  return names;
}

Plan dataset_match(Binding& with) {
  const Metric& metric = with.metric();
  OtherDatasets& others = *with.surroundings().others;
  const Dataset& other = others.rows_of(reference_of(with));
  const Names their_key = texts_or(metric.option("key"), metric.columns());
  const Names compared = texts_or(metric.option("compare"), columns_beside(with.data(), metric.columns()));
  const Names their_compared = texts_or(metric.option("other"), compared);
  if (their_compared.size() != compared.size())
    throw Error{{}, "'other' must name one column of the other dataset for each that is compared"};
  if (others.measure(reference_of(with), metric_of("duplicate_row_count", their_key)).value > 0)
    throw Error{{other.name()}, "a key is there twice, so a row has no one partner", "match by a key that is unique"};
  std::set<std::string> selected;
  Names tests;
  const auto pair_of = [&](const std::string& own, const std::string& theirs) {
    std::pair pair{PairedColumn{with.data(), with.any(own)}, PairedColumn{other, other.column(theirs)}.renamed()};
    selected.insert(pair.second.selection());
    return pair;
  };
  for (std::size_t i = 0; i < their_key.size(); ++i) {
    const auto [ours, theirs] = pair_of(with.name(i), their_key[i]);
    const Names own_parts = ours.key_for(theirs);
    const Names their_parts = theirs.key_for(ours);
    tests.push_back(ours.cell() + " IS NOT NULL");
    for (std::size_t part = 0; part < own_parts.size(); ++part)
      tests.push_back(own_parts[part] + " IS NOT DISTINCT FROM " + their_parts[part]);
  }
  for (std::size_t i = 0; i < compared.size(); ++i) {
    const auto [ours, theirs] = pair_of(compared[i], their_compared[i]);
    tests.push_back("NOT " + ours.differs_from(theirs));
  }
  Plan plan =
      share_keeping(fmt::format("EXISTS (SELECT 1 FROM (SELECT {} FROM {}) AS partners WHERE {})",
                                join({selected.begin(), selected.end()}, ", "), other.rows(), join(tests, " AND ")));
  plan.frequencies = FrequencyRequest{with.keys()};
  plan.finish = [share = plan.finish](const State& state) {
    return state.frequencies.rows > state.frequencies.singles ? Measurement::undefined("a key is there twice")
                                                              : share(state);
  };
  return plan;
}

/// The user's query, on any rows as its table `data`.
class OwnQuery {
 public:
  explicit OwnQuery(Binding& with) {
    const std::string text{trim(with.metric().option("expression").text())};
    query_ = with.sql(text);
    // Through * a query can read a column without naming it.
    const bool reads_any = contains(replace_all(text, "(*)", ""), "*");
    const Names named = sql_identifiers(lower(query_));
    Names visible;
    for (const Column& column : with.data().all_columns()) {
      if (column.standing != Standing::own && !is_one_of(lower(column.name), named)) continue;
      visible.push_back(sql_name(column.name));
      if (reads_any) with.inspect(column, {.as_key = true});
    }
    columns_ = join(visible, ", ");
    for (const std::string& name : references_in(with.metric(), with.data().source()))
      add_table(name, with.surroundings().others->rows_of(name), reads_any ? Names{} : named);
  }

  /// A subquery.
  [[nodiscard]] std::string on(const std::string& rows) const {
    return fmt::format("(WITH data AS (SELECT {} FROM {}){} SELECT * FROM {} AS answer)", columns_, rows, tables_,
                       query_);
  }

 private:
  /// `named` are the columns that the query may read, or none for all.
  void add_table(const std::string& name, Dataset& other, const Names& named) {
    Usage usage;
    Names visible;
    for (const Column& column : other.columns()) {
      visible.push_back(sql_name(column.name));
      if (named.empty() || is_one_of(lower(column.name), named)) usage[column.index].as_key = true;
    }
    other.confirm(usage);
    tables_ +=
        fmt::format(", {} AS (SELECT {} FROM {} AS referenced)", sql_name(name), join(visible, ", "), other.rows());
  }

  std::string query_;
  std::string columns_;
  std::string tables_;
};

Plan custom_sql(Binding& with) {
  return {.query =
              [query = OwnQuery{with}](const Scope& scope) {
                if (!scope.grouped)
                  return fmt::format("SELECT {}, {}", scope.no_keys, sql_double(query.on(scope.rows)));
                const std::string own_keys = replace_all(scope.keys, "\"tidemark:", "part.\"tidemark:");
                return fmt::format(
                    "SELECT {0}, {1} FROM (SELECT DISTINCT {0} FROM {2} UNION ALL SELECT {3}) AS part", scope.keys,
                    sql_double(query.on(fmt::format("{} WHERE ({}) = ({})", scope.rows, scope.keys, own_keys))),
                    scope.rows, scope.no_keys);
              },
          .query_is_correlated = true,
          .finish =
              [](const State& state) {
                if (state.rows.empty() || state.rows[0][0].is_null())
                  return Measurement::undefined("the query gave no value");
                return Measurement::of(state.rows[0][0].number());
              }};
}

Plan source_sql(Binding& with) {
  const DatabaseRows* rows = with.data().source().database();
  if (rows == nullptr) throw Error{{with.data().name()}, "source_sql needs a database", "use custom_sql for a file"};
  std::optional<Measurement> answer;
  bool is_one_number = true;
  open_source_database(with.data().engine(), *rows)
      ->run(with.metric().option("query").text(), ValueRow{}, [&](ValueRow row) {
        const std::optional<double> number = row.size() == 1 ? number_of(row[0]) : std::nullopt;
        is_one_number = is_one_number && !answer && row.size() == 1 && (number || is_null(row[0]));
        answer = number ? Measurement::of(*number) : Measurement::undefined("the query gave no value");
      });
  if (!answer || !is_one_number) throw Error{{}, "the query must give one row of one number"};
  return {.finish = [answer = *answer](const State& /*state*/) { return answer; }};
}

Plan returned_by(Binding& with) {
  const std::string returned = OwnQuery{with}.on(with.data().rows());
  Table described;
  try {
    described = with.data().query("SELECT column_name FROM (DESCRIBE SELECT * FROM " + returned + ")");
  } catch (const QueryError& failure) {
    throw explain_failure(failure, with.data(), with.used());
  }
  Names selected;
  Names equal;
  for (const Row& row : described) {
    const Column* column = with.data().find(row[0].text());
    if (column == nullptr)
      throw Error{{},
                  "the query returns " + excerpt(row[0].text()) + ", which is no column of the table",
                  "return the rows that pass, or compare the query's one number with a bound"};
    selected.push_back(fmt::format("{} AS \"tidemark:key{}\"", sql_name(row[0].text()), selected.size()));
    equal.push_back(
        fmt::format("\"tidemark:key{}\" IS NOT DISTINCT FROM {}", equal.size(), with.key(column->name).value()));
  }
  return share_keeping(fmt::format("EXISTS (SELECT 1 FROM (SELECT DISTINCT {} FROM {}) AS returned WHERE {})",
                                   join(selected, ", "), returned, join(equal, " AND ")));
}

constexpr std::array k_across_analyzers{
    Analyzer{"foreign_key", foreign_key},
    Analyzer{"row_count_match", row_count_match, Merges::no, Computes::apart},
    Analyzer{"aggregate_match", aggregate_match, Merges::no, Computes::apart},
    Analyzer{"schema_match", schema_match, Merges::no, Computes::apart},
    Analyzer{"dataset_match", dataset_match, Merges::no, Computes::only_here},
    Analyzer{"custom_sql", custom_sql},
    Analyzer{"source_sql", source_sql, Merges::no, Computes::apart},
    Analyzer{"returned_by", returned_by, Merges::no, Computes::only_here},
};

}  // namespace

std::span<const Analyzer> across_analyzers() { return k_across_analyzers; }

Names references_in(const Metric& metric, const Source& source) {
  Names names;
  if (const Node& given = metric.option("references"); given.is_text()) names.push_back(given.text());
  const Node& query = metric.option("expression");
  const Names words = query.is_text() ? sql_identifiers(lower(query.text())) : Names{};
  for (const Reference& reference : source.references) {
    if (is_one_of(lower(reference.name), words) && !is_one_of(reference.name, names)) names.push_back(reference.name);
  }
  return names;
}

}  // namespace tidemark
