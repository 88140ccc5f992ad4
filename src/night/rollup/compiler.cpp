#include "night/rollup/compiler.hpp"

#include <fmt/core.h>

#include <map>

#include "base/mistakes.hpp"
#include "data/database/sql.hpp"
#include "night/rollup/layers.hpp"
#include "night/rollup/operators.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_max_chain = 50;
constexpr std::size_t k_max_layers = 100;

/// What surrounds an expression.
struct Place {
  bool per_group = false;  ///< It is computed once for each group, not for each source row.
  bool in_param = false;
  bool arithmetic = false;
  bool guarded = false;  ///< A condition decides whether it is needed.
  bool lenient = false;  ///< It is computed also where it is not needed, so what does not fit is no error.
  FieldClass wanted = FieldClass::unstated;
};

TypedSql literal(const Expression& node) {
  if (node.form == Expression::Form::text) return {sql_text(node.word), SqlType::text};
  if (node.form == Expression::Form::flag) return {node.word, SqlType::flag};
  const bool whole = node.word.size() < 20 && std::ranges::all_of(node.word, is_digit);
  return whole ? TypedSql{node.word, SqlType::integer}
               : TypedSql{sql_number(parse_number(node.word).value()), SqlType::number};
}

/// The query has up to three stages: layers over the source rows, their grouping, and layers over the groups.
class Compiler {
 public:
  /// Without `rows`, every source column exists.
  Compiler(const RollupSpec& spec, PulledRows* rows, Period period, Engine& engine, Misfit& misfit)
      : spec_{spec}, rows_{rows}, period_{period}, engine_{engine}, misfit_{misfit} {}

  RollupQuery params(const std::vector<Expression>& wanted) {
    for (const Expression& param : wanted) columns_.push_back(scalar(compile(param, {.in_param = true}), param));
    return query(fmt::format("{} LIMIT 1", layers_[0].over("(SELECT 0 AS c)")));
  }

  RollupQuery rows(bool details) {
    const Place place{.per_group = spec_.aggregates() && !details};
    std::vector<Layers::Named> keys;
    for (const Expression& group : spec_.groups)
      keys.push_back(layers_[0].add([&] { return scalar(compile(group, {}), group); }));
    keys_ = std::move(keys);
    Names kept;
    for (const Expression& filter : spec_.filters) kept.push_back(converter(filter).flag(compile(filter, place)));
    // Stored fields are computed anew after the filter, which may be there to drop rows that they cannot read.
    for (const Definition& field : spec_.fields) {
      if (field.stored) columns_.push_back(evaluate(field, place));
    }
    Names names;
    for (const Layers::Named& key : *keys_) {
      columns_.push_back(key.value.type == SqlType::time ? key.value : converter({}).to(SqlType::text, key.value));
      names.push_back(key.value.sql);
    }
    if (layers_[0].depth() + layers_[1].depth() > k_max_layers)
      throw UsageError{spec_.where, fmt::format("fields and functions build on each other deeper than the limit of {}",
                                                k_max_layers)};

    std::string from = layers_[0].over(
        fmt::format("(SELECT rowid AS place, * FROM {})", rows_ != nullptr ? rows_->table->flush() : ""));
    if (place.per_group) {
      const std::string grouping = names.empty() ? "" : " GROUP BY " + join(names, ", ");
      names.insert(names.end(), carried_.begin(), carried_.end());
      names.emplace_back("min(place) AS place");
      from = layers_[1].over(fmt::format("(SELECT {} FROM {}{})", join(names, ", "), from, grouping));
    }
    // OFFSET keeps the filter from being pushed down, which would copy each field into it as often as it is used.
    if (!kept.empty()) from = fmt::format("(SELECT * FROM {} OFFSET 0) WHERE {}", from, join(kept, " AND "));
    return query(from + " ORDER BY place");
  }

  void check(Mistakes& mistakes) {
    keys_.emplace();
    const auto attempt = [&](const Expression& node) {
      mistakes.attempt([&] { compile(node, {.in_param = node.form == Expression::Form::param}); });
      // What was under way counts as sound from here on, so that one mistake is reported once.
      for (const Expression& open : std::exchange(chain_, {}))
        known_[{open.form, open.word, false}] = {{"NULL", SqlType::text}, 0};
    };
    for (const Definition& param : spec_.params) attempt({Expression::Form::param, param.name});
    for (const Definition& field : spec_.fields) attempt({Expression::Form::field, field.name});
    for (const auto* nodes : {&spec_.bound, &spec_.groups, &spec_.filters}) std::ranges::for_each(*nodes, attempt);
  }

 private:
  [[nodiscard]] Converter converter(const Expression& node, const Place& place = {}) const {
    return {engine_, place.lenient ? nullptr : &misfit_, {spec_.where.file, node.line}};
  }
  [[noreturn]] void fail(const Expression& node, const std::string& problem, const std::string& hint = {}) const {
    throw UsageError{{spec_.where.file, node.line}, problem, hint};
  }
  [[nodiscard]] TypedSql scalar(const TypedSql& value, const Expression& node) const {
    return value.type == SqlType::list || value.type == SqlType::flag ? converter(node).to(SqlType::text, value)
                                                                      : value;
  }
  Layers& layers(const Place& place) { return layers_.at(place.per_group ? 1 : 0); }

  RollupQuery query(const std::string& from) {
    Names selected;
    for (const TypedSql& column : columns_)
      selected.push_back(fmt::format("CAST({} AS {})", column.sql,
                                     column.type == SqlType::integer ? "BIGINT"
                                     : column.type == SqlType::text  ? "VARCHAR"
                                                                     : "DOUBLE"));
    return {fmt::format("SELECT {} FROM {}", join(selected, ", "), from), columns_, uses_period_};
  }

  TypedSql compile(const Expression& node, Place place) {
    using enum Expression::Form;
    const bool reads_rows =
        node.form == column || node.form == field || is_aggregate(node) || (node.form == call && node.word == "delta");
    if (place.in_param && reads_rows)
      fail(node, "a param has one value for all rows, so it cannot use them", "make it an innerfield");
    for (std::size_t i = 0; place.per_group && i < keys_->size(); ++i) {
      if (spec_.groups[i].form == node.form && spec_.groups[i].word == node.word) return keys_->at(i).value;
    }
    if (node.form == column) return place.per_group ? last_in_group(source_column(node)) : source_column(node);
    if (node.form == field || node.form == param) return reference(node, place);
    if (node.form != call) return literal(node);
    if (reads_rows) return over_group(node, place);
    return node.word == "split" ? split_text(node, place) : operate(node, place);
  }

  TypedSql operate(const Expression& node, const Place& place) {
    std::vector<TypedSql> arguments;
    for (const Expression& argument : node.arguments) {
      const std::size_t at = arguments.size();
      Place inner = place;
      inner.arithmetic = node.word == "expr" || (place.arithmetic && (at > 0 || node.word != "substr"));
      inner.guarded = place.guarded || (at > 0 && is_one_of(node.word, {"case", "&&", "||"}));
      if (node.word != "case" || (at % 2 == 0 && at + 1 < node.arguments.size())) inner.wanted = FieldClass::unstated;
      if (node.word == "minioffset" && at == 0) inner.wanted = FieldClass::time;
      arguments.push_back(compile(argument, inner));
    }
    return apply_operator(node.word, arguments, place.arithmetic, converter(node, place));
  }

  /// For SQL that must name a value twice.
  TypedSql named(const Expression& node, Place place) {
    place.lenient = place.guarded;
    return layers(place).use(layers(place).add([&] { return compile(node, place); }));
  }

  TypedSql split_text(const Expression& node, Place place) {
    place.arithmetic = false;
    const Expression& separator = node.arguments[1];
    const Converter as = converter(node, place);
    const bool is_literal = separator.form == Expression::Form::text;
    const std::string text = as.text(is_literal ? compile(node.arguments[0], place) : named(node.arguments[0], place));
    const std::string by = as.text(is_literal ? literal(separator) : named(separator, place));
    const std::string words = fmt::format(R"(regexp_extract_all({}, '\S+'))", text);
    const std::string pieces = fmt::format("string_split({}, {})", text, by);
    if (is_literal) return {trim(separator.word).empty() ? words : pieces, SqlType::list};
    return {fmt::format(R"(CASE WHEN regexp_full_match({}, '\s*') THEN {} ELSE {} END)", by, words, pieces),
            SqlType::list};
  }

  TypedSql source_column(const Expression& node) {
    if (rows_ == nullptr) return {"NULL", SqlType::text};
    const std::size_t index = rows_->find(node.word, {spec_.where.file, node.line});
    const CellStorage storage = rows_->table->storage(index);
    const TypedSql cell{fmt::format("c{}", index), storage == CellStorage::integer ? SqlType::integer
                                                   : storage == CellStorage::real  ? SqlType::number
                                                                                   : SqlType::text};
    const DbType declared = rows_->columns[index].type;
    if (declared >= DbType::date && declared <= DbType::zoned_time) return converter(node).to(SqlType::time, cell);
    const bool is_number = declared >= DbType::integer && declared <= DbType::real;
    return is_number && storage == CellStorage::text ? converter(node).to(SqlType::number, cell) : cell;
  }

  TypedSql reference(const Expression& node, const Place& place) {
    const bool is_param = node.form == Expression::Form::param;
    if (is_param && (node.word == "begin_time" || node.word == "end_time")) {
      uses_period_ = true;
      return {sql_number(static_cast<double>(to_millis(node.word == "begin_time" ? period_.begin : period_.end))),
              SqlType::time};
    }
    const std::tuple key{node.form, node.word, place.per_group};
    if (!known_.contains(key)) {
      const Definition& definition = find(node);
      chain_.push_back({node.form, node.word});
      known_.emplace(key, layers(place).add([&] {
        return evaluate(definition, {.per_group = place.per_group, .in_param = is_param});
      }));
      chain_.pop_back();
    }
    return layers(place).use(known_.at(key));
  }

  [[nodiscard]] const Definition& find(const Expression& node) const {
    const bool is_param = node.form == Expression::Form::param;
    Names path;
    for (const Expression& open : chain_) {
      if (!path.empty() || (open.form == node.form && open.word == node.word)) path.push_back(open.word);
    }
    if (!path.empty())
      fail(node, fmt::format("a cycle: {} uses {}", join(path, " uses "), node.word),
           is_param ? "" : fmt::format("the source's column is source.$F{{{}}}", node.word));
    if (chain_.size() == k_max_chain)
      fail(node, fmt::format("fields use each other deeper than the limit of {}", k_max_chain));
    Names names = is_param ? Names{"begin_time", "end_time"} : Names{};
    for (const Definition& each : is_param ? spec_.params : spec_.fields) {
      if (each.name == node.word) return each;
      names.push_back(each.name);
    }
    const std::string nearest = suggest(node.word, names);
    fail(node, fmt::format("unknown {} {}", is_param ? "param" : "field", excerpt(node.word)),
         is_param || nearest.starts_with("did")
             ? nearest
             : fmt::format("a source column is source.$F{{{}}}; or {}", node.word, nearest));
  }

  TypedSql evaluate(const Definition& definition, Place place) {
    place.wanted = definition.type;
    const TypedSql value = compile(definition.value, place);
    return value.type == SqlType::list && !definition.stored ? value
                                                             : converter(definition.value).to(definition.type, value);
  }

  TypedSql carry(TypedSql aggregate) {
    const std::string name = fmt::format("a{}", carried_.size());
    carried_.push_back(std::exchange(aggregate.sql, name) + " AS " + name);
    return aggregate;
  }
  TypedSql last_in_group(TypedSql value) {
    value.sql = fmt::format("arg_max_null({}, place)", value.sql);
    return carry(value);
  }

  /// An aggregate or a delta. Among source rows, it is a window over the row's group.
  TypedSql over_group(const Expression& node, const Place& place) {
    if (!keys_) fail(node, "a group's key cannot use " + node.word, "that works within a group");
    Place of_rows = place;
    of_rows.per_group = false;
    of_rows.lenient = place.guarded;
    const Converter as = converter(node, of_rows);
    const auto aggregate = [&] {
      return apply_aggregate(node.word, named(node.arguments[0], of_rows), place.wanted, as);
    };
    if (place.per_group && node.word != "delta") return carry(aggregate());
    const TypedSql windowed = layers_[0].use(layers_[0].add([&]() -> TypedSql {
      Names keys{"0"};
      for (const Layers::Named& key : *keys_) keys.push_back(layers_[0].use(key).sql);
      const std::string group = "PARTITION BY " + join(keys, ", ");
      if (node.word != "delta") {
        TypedSql total = aggregate();
        total.sql += " OVER (" + group + ")";
        return total;
      }
      const TypedSql value = named(node.arguments[0], of_rows);
      return {
          fmt::format("CASE WHEN row_number() OVER ({1} ORDER BY place) = 1 THEN CAST('nan' AS DOUBLE) ELSE CAST({0} - "
                      "lag({0}) OVER ({1} ORDER BY place) AS DOUBLE) END",
                      value.type == SqlType::integer ? "CAST(" + value.sql + " AS HUGEINT)" : as.number(value), group),
          SqlType::number};
    }));
    return place.per_group ? last_in_group(windowed) : windowed;
  }

  const RollupSpec& spec_;
  PulledRows* rows_;
  Period period_;
  Engine& engine_;
  Misfit& misfit_;
  std::array<Layers, 2> layers_{Layers{"r"}, Layers{"g"}};
  std::optional<std::vector<Layers::Named>> keys_;  // Nothing while they are being compiled.
  Names carried_;                                   // From the rows to their groups.
  std::map<std::tuple<Expression::Form, std::string, bool>, Layers::Named> known_;
  std::vector<Expression> chain_;  // The references that are being compiled.
  std::vector<TypedSql> columns_;
  bool uses_period_ = false;
};

}  // namespace

RollupQuery compile_params(const RollupSpec& spec, const std::vector<Expression>& params, Period period, Engine& engine,
                           Misfit& misfit) {
  return Compiler{spec, nullptr, period, engine, misfit}.params(params);
}

RollupQuery compile_rows(const RollupSpec& spec, PulledRows& rows, bool details, Period period, Engine& engine,
                         Misfit& misfit) {
  return Compiler{spec, &rows, period, engine, misfit}.rows(details);
}

void check_expressions(const RollupSpec& spec, Engine& engine, Misfit& misfit) {
  Mistakes mistakes;
  Compiler{spec, nullptr, {}, engine, misfit}.check(mistakes);
  mistakes.raise();
  (void)Compiler{spec, nullptr, {}, engine, misfit}.rows(false);
}

}  // namespace tidemark
