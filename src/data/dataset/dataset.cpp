#include "data/dataset/dataset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/mistakes.hpp"
#include "base/side_by_side.hpp"
#include "data/database/sql.hpp"
#include "data/dataset/cell_options.hpp"
#include "data/files/layout.hpp"
#include "data/files/written_number.hpp"
#include "data/place/idle_options.hpp"
#include "data/place/open_origin.hpp"
#include "logic/model/personal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_sample_rows = 20'000;
constexpr std::size_t k_sample_cells = 1'000'000;
constexpr std::size_t k_few_values = 500;
constexpr std::size_t k_most_twins = 4;

bool has_twins(const TextCounts& numbers) {
  return std::ranges::any_of(numbers, [&](const TextCounts::Entry& cell) {
    const std::string_view text = cell.text;
    return text.ends_with('0') && contains(text, ".") && numbers.contains(text.substr(0, text.size() - 1));
  });
}

}  // namespace

Dataset::Dataset(Engine& engine, const Source& source, const PlainFile* opened)
    : engine_{engine}, source_{source}, origin_{open_origin(engine, source, opened, notices_)} {
  find_columns();
}

Dataset::Dataset(Engine& engine, Source source, std::unique_ptr<Origin> origin)
    : engine_{engine}, source_{std::move(source)}, origin_{std::move(origin)} {
  find_columns();
}

void Dataset::find_columns() {
  const std::map<std::string, double> counts = origin_->stated_counts(engine_);
  for (const Origin::Field& field : origin_->fields()) {
    Column& added = columns_.emplace_back(Column{.name = field.name,
                                                 .index = columns_.size(),
                                                 .shown_type = field.shown_type,
                                                 .dialect = &dialect(),
                                                 .quoted = field.quoted,
                                                 .standing = field.standing,
                                                 .field = field.sql.empty() ? sql_name(field.name) : field.sql,
                                                 .is_object = field.is_object,
                                                 .is_from_folder = field.is_from_folder,
                                                 .is_typed_text = field.is_typed_text});
    places_by_name_.emplace(lower(trim(added.name)), added.index);
    added.is_forced_text = source_.reading.forces_text(field.name);
    if (field.type.empty()) continue;
    added.stored_type = added.is_forced_text ? "VARCHAR" : field.type;
    added.guess = stored_kind(added.stored_type);
    // A release that ignored the option has stored the field's own type.
    if (added.is_forced_text && added.shown_type.empty()) added.shown_type = lower(field.type);
    // Guarding against NaN costs less than a second scan there.
    added.guess.non_finite = !dialect().audits && added.kind() == Kind::number && !added.guess.whole;
    const auto count = counts.find(lower(field.name));
    if (count != counts.end() && field.standing == Standing::own && added.kind() != Kind::other)
      added.stated_count = count->second;
  }
  for (const std::string& wanted : source_.reading.text_columns) (void)column(wanted);
  for (const std::string& text : idle_options(source_, *origin_)) notice(text);
  if (format() == Format::parquet || format() == Format::table)
    filler_ = Filler::kept;  // A program wrote them on purpose.
  if (std::ranges::count(columns_, "", &Column::stored_type) == 0 || !dialect().audits) return;
  take_sample();
  guess_all();
}

std::span<const Column> Dataset::columns_up_to(Standing standing) const {
  return {columns_.begin(), std::ranges::upper_bound(columns_, standing, {}, &Column::standing)};
}

void Dataset::notice(const std::string& text) {
  if (!is_one_of(text, notices_)) notices_.push_back(text);
}

std::size_t Dataset::most_sampled_rows() const { return std::min(k_sample_rows, k_sample_cells / columns_.size()); }

std::shared_ptr<const FirstRows> Dataset::read_first_rows() const {
  Names selected;
  std::vector<const Column*> untyped;
  for (const Column& each : columns_) {
    selected.push_back(each.stored_type.empty() ? each.cell() : "CAST(NULL AS VARCHAR)");
    if (each.stored_type.empty()) untyped.push_back(&each);
  }
  selected.insert(selected.end(),
                  {row_hash(untyped), fmt::format("CAST(coalesce({}, false) AS BIGINT)", repeats_header())});
  const std::string sql = fmt::format("SELECT {} FROM {} LIMIT {}", join(selected, ", "), cells(), most_sampled_rows());
  return std::make_shared<const FirstRows>(engine_.columns(sql), columns_.size(), engine_.options().workers());
}

void Dataset::take_sample() {
  while (true) {
    try {
      first_rows_ = read_first_rows();
      is_all_sampled_ = first_rows_->hashes.size() + first_rows_->headers < most_sampled_rows();
      return;
    } catch (const QueryError& failure) {
      if (!recover(failure)) throw;
    }
  }
}

bool Dataset::has_few_rows() const {
  return is_small() || is_all_sampled_ || origin_->stated_rows().value_or(k_sample_rows) < k_sample_rows;
}

std::shared_ptr<const FirstRows> Dataset::held_rows() const {
  if (!is_all_sampled_ || !std::ranges::all_of(columns_, [](const Column& each) { return each.stored_type.empty(); }))
    return nullptr;
  // Only since the first reading is a word such as NA no value.
  const bool have_changed = std::ranges::any_of(columns_, [](const Column& each) { return each.guess.has_null_words; });
  const std::shared_ptr<const FirstRows> rows = have_changed ? read_first_rows() : first_rows_;
  return rows->headers == 0 && !rows->has_empty_row ? rows : nullptr;
}

std::string Dataset::row_hash(const std::vector<const Column*>& columns) const {
  Names cells{"'row'"};
  for (const Column* column : columns) cells.push_back(column->cell());
  return spell(dialect().row_hash, join(cells, ", "));
}

void Dataset::guess_all() {
  clues_.delimiter = origin_->delimiter();
  samples_.resize(columns_.size());
  std::vector<Guess> guesses(columns_.size());
  side_by_side(columns_.size(), engine_.options().workers(), [&](std::size_t index, std::size_t /*worker*/) {
    samples_[index] = first_rows_->cells_of(index);
    guesses[index] = guess_for(columns_[index]);
  });
  std::string evidence;
  for (Column& each : columns_) {
    if (!each.stored_type.empty()) continue;
    set_guess(each, std::move(guesses[each.index]));
    if (each.standing == Standing::own && each.guess.evidence != 0 &&
        evidence.find(each.guess.evidence) == std::string::npos)
      evidence += each.guess.evidence;
    const std::vector<Cell>& cells = samples_[each.index];
    each.digits_first =
        std::ranges::all_of(cells, [](const Cell& cell) { return cell.text >= "-0" && cell.text < ":"; });
    each.may_be_key = each.may_be_key && std::ranges::all_of(cells, [](const Cell& cell) { return cell.count == 1; });
    each.has_few_values = !each.may_be_key && cells.size() <= k_few_values;
    each.has_twins = cells.size() <= k_few_values && has_twins(first_rows_->columns[each.index]->texts);
    const auto word =
        std::ranges::find_if(cells, [](const Cell& cell) { return is_exported_null(cell.text) || cell.text == "NaN"; });
    if (word != cells.end() && each.guess.doubt != Doubt::always && !each.is_forced_text &&
        !(each.guess.has_null_words && word->text != "NaN")) {
      notice(fmt::format("{}: column {} holds '{}', which counts as a value; if it means none, {}", name(),
                         excerpt(each.name), word->text, source_.advice("null_values", std::string{word->text})));
    }
  }
  if (evidence.size() != 1) return;
  // One column's 2,5 settles another's 1,234.
  clues_.decimal = evidence[0];
  for (Column& each : columns_) {
    const bool open = each.guess.leaning == Kind::number || (each.kind() == Kind::number && clues_.decimal == ',');
    if (open && each.guess.evidence == 0 && each.stored_type.empty()) set_guess(each, guess_for(each));
  }
}

Guess Dataset::guess_for(const Column& column) const {
  return column.is_forced_text ? Guess{.kind = Kind::text, .leaning = Kind::text}
                               : guess_kind(samples_[column.index], clues_, source_);
}

void Dataset::set_guess(Column& column, Guess guess) {
  const std::vector<Cell>& cells = samples_[column.index];
  const bool had_null_words = std::exchange(column.guess, std::move(guess)).has_null_words;
  if (column.guess.has_null_words && column.quoted == Quoted::all && source_.reading.keeps_strings)
    column.guess = {.kind = Kind::text, .leaning = Kind::text};
  if (!column.guess.has_null_words || had_null_words) return;
  const std::string word{std::ranges::find_if(cells, may_mean_no_value, &Cell::text)->text};
  notice(fmt::format(
      "{}: column {} holds '{}', which is read as no value; to settle that, {}{}", name(), excerpt(column.name), word,
      source_.advice("null_values", word),
      column.kind() == Kind::empty ? ", or if it is a code, " + source_.advice("text_columns", column.name) : ""));
}

const Column* Dataset::find(std::string_view name) const {
  if (const auto found = places_by_name_.find(lower(trim(name))); found != places_by_name_.end())
    return &columns_[found->second];
  // A lake table tells its names apart by their case, so there the exact one is no guess.
  for (std::size_t number = 1; format() == Format::parquet && number <= k_most_twins; ++number) {
    const auto twin = std::ranges::find(columns_, numbered_name(name, number), &Column::name);
    if (twin != columns_.end()) return &*twin;
  }
  return nullptr;
}

const Column& Dataset::column(std::string_view name) const {
  if (const Column* found = find(name)) {
    // Of Parquet's email and Email, DuckDB calls the second Email_1.
    const std::string renamed = std::string{name} + "_1";
    if (found->name == name || format() != Format::parquet || std::ranges::count(columns_, renamed, &Column::name) == 0)
      return *found;
    throw Error{{this->name()},
                "two columns are named " + excerpt(name),
                fmt::format("the first is {}, and the second {}", excerpt(found->name), excerpt(renamed))};
  }
  if (const Column* first = find(numbered_name(name, 1)))
    throw Error{{this->name()},
                "two columns are named " + excerpt(name),
                "name the one that you mean, such as " + excerpt(first->name)};
  Names names;
  // Of a file that has lost its header, the names are somebody's cells.
  for (const Column& each : columns_) {
    if (!is_private("", each.name)) names.push_back(each.name);
  }
  std::string hint = names.size() == columns_.size() ? suggest(name, names) : "the file may have lost its header";
  if (hint.starts_with("choose")) hint = replace_all(hint, "choose one of", "its columns are");
  throw Error{{this->name()}, "there is no column " + excerpt(name), hint};
}

Error Dataset::wrong_kind(const Column& column, const std::string& wanted) const {
  std::string hint = column.guess.hint;
  Message cause = column.guess.cause.empty() ? Message{"its type is " + column.type()} : column.guess.cause;
  if (wanted == "text" && column.stored_type.empty())
    hint = "to read it as text, " + source_.advice("text_columns", column.name);
  if (column.guess.doubt != Doubt::none && wanted == "clear") {
    hint += (hint.empty() ? "if it is text, " : "; if it is text, ") + source_.advice("text_columns", column.name);
  }
  if (wanted == "a time" && !column.not_a_time.empty()) cause = column.not_a_time;
  if (wanted == "a time" && hint.empty())
    hint = "write times like 2026-03-09 14:30, or " + source_.advice("date_format", "%d/%m/%y") + " with their format";
  return error_about_cells({name()}, fmt::format("column {} is not {}: ", excerpt(column.name), wanted) + cause, hint);
}

std::string Dataset::parsed_millis(const Column& column) const {
  const Zone& zone = engine_.zone();
  std::string function;
  if (column.guess.by_format || (!column.stored_type.empty() && !source_.reading.date_format.empty())) {
    function = engine_.text_function("time " + source_.reading.date_format,
                                     [zone, pattern = source_.reading.date_format](std::string_view text) {
                                       return as_millis(zone.parse(text, pattern));
                                     });
  } else {
    const DateOrder order = column.guess.order;
    function = engine_.text_function(
        fmt::format("time {}", static_cast<int>(order)),
        [zone, order](std::string_view text) { return as_millis(parse_written_time(text, zone, order)); });
  }
  return fmt::format("{}(CAST({} AS VARCHAR))", function, column.cell());
}

std::string Dataset::millis(const Column& column) const {
  const Zone& zone = engine_.zone();
  const bool stored = !column.stored_type.empty();
  if (!dialect().calls_back) {
    if (column.kind() == Kind::time)
      return spell(column.needs_zone() ? dialect().local_millis : dialect().millis, column.value(),
                   sql_text(zone.name()));
    throw Error{{name()},
                fmt::format("column {} is not a time: its type is {}", excerpt(column.name), column.type()),
                "cast it in a query, or " + source_.advice("compute", "local")};
  }
  if (!column.not_a_time.empty()) throw wrong_kind(column, "a time");
  if (column.kind() == Kind::empty) return "CAST(NULL AS DOUBLE)";
  if (column.kind() == (stored ? Kind::text : Kind::time)) return parsed_millis(column);
  if (column.kind() == Kind::number) {
    const std::string function = engine_.number_function("time", [zone](double number) {
      const bool spreadsheet_serial = number >= 20'000 && number < 80'000;
      return spreadsheet_serial ? std::nullopt : as_millis(time_from_number(number, zone));
    });
    return fmt::format("{}(CAST({} AS DOUBLE))", function, column.value());
  }
  if (column.kind() != Kind::time) throw wrong_kind(column, "a time");
  std::string shown = fmt::format("CAST(epoch_ms({}) AS DOUBLE)", column.value());
  if (column.stored_type.ends_with("ZONE") || zone.name() == "UTC") return shown;
  return engine_.number_function(
             "instant",
             [zone](double wall) { return as_millis(zone.instant(WallTime{from_millis(wall).time_since_epoch()})); }) +
         "(" + shown + ")";
}

std::string Dataset::typed(const Column& column) const {
  std::string value = widely_typed(column);
  const Guess& guess = column.guess;
  if (!source_.reading.narrows_types || !column.stored_type.empty() || !guess.whole || guess.huge) return value;
  // A late fraction or time of day gives null, and so fails the audit.
  return fmt::format("CASE WHEN TRY_CAST({0} AS {1}) = {0} THEN TRY_CAST({0} AS {1}) END", value,
                     column.kind() == Kind::time ? "DATE" : "BIGINT");
}

std::string Dataset::widely_typed(const Column& column) const {
  const Guess& guess = column.guess;
  std::string cell = column.cell();
  if (column.stored_type == "UUID" || column.stored_type.starts_with("ENUM")) return "CAST(" + cell + " AS VARCHAR)";
  if (!column.stored_type.empty()) return cell;
  if (guess.kind == Kind::empty) return "NULL";  // Untyped, so that it compares with anything.
  if (guess.kind == Kind::boolean)
    return fmt::format("CASE lower(trim({})) WHEN 'true' THEN true WHEN 'false' THEN false END", cell);
  if (guess.kind == Kind::time) {
    const std::string wall = engine_.number_function("wall", [zone = engine_.zone()](double instant) {
      return static_cast<double>(zone.wall(from_millis(instant)).time_since_epoch().count());
    });
    return fmt::format("epoch_ms(CAST({}({}) AS BIGINT))", wall, parsed_millis(column));
  }
  if (guess.kind != Kind::number) return cell;
  // Never a bare cast to an integer, which would round a late 2.6.
  if (guess.whole && guess.huge)
    return fmt::format("CASE WHEN regexp_full_match({0}, ' *[+-]?[0-9]+ *') THEN TRY_CAST({0} AS HUGEINT) END", cell);
  if (guess.decimal == 0) return fmt::format("TRY_CAST({} AS DOUBLE)", cell);
  const auto read = [decimal = guess.decimal](std::string_view text) { return parse_written_number(text, decimal); };
  return fmt::format("{}({})", engine_.text_function(std::string{"number "} + guess.decimal, read), cell);
}

std::string Dataset::all_empty() const {
  Names tests;
  for (const Column& each : columns()) tests.push_back(each.cell() + " IS NULL");
  // The first test settles nearly every row, and only CASE then spares the others.
  return fmt::format("CASE WHEN {} THEN {} ELSE false END", tests.front(), join(tests, " AND "));
}

bool Dataset::can_have_filler() const { return format() == Format::delimited && columns().size() > 1; }

std::string Dataset::repeats_header() const {
  if (!can_have_filler() || !source_.reading.has_header) return "false";
  Names tests;
  for (const Column& each : columns()) {
    // A file that was appended to another brings its byte-order mark along, and a nameless column has an empty cell.
    tests.push_back(fmt::format("coalesce(trim({}, ' \"\uFEFF'), 'column{}') = {}", each.cell(), each.index + 1,
                                sql_text(each.name)));
  }
  // One plain comparison settles nearly every row.
  return fmt::format("CASE WHEN {} = {} THEN {} ELSE false END", columns().back().cell(),
                     sql_text(columns().back().name), join(tests, " AND "));
}

std::string Dataset::is_filler() const { return fmt::format("({} OR {})", all_empty(), repeats_header()); }

std::string Dataset::typed_rows(const std::string& cells) const {
  Names values;
  for (const Column& each : columns_) values.push_back(typed(each) + " AS " + each.value());
  return fmt::format("(SELECT {}, * FROM {}{})", join(values, ", "), cells,
                     filler_ == Filler::dropped ? " WHERE NOT " + is_filler() : "");
}

std::string Dataset::cells_of(const std::string& table, Names selected) const {
  for (const Column& each : columns_) selected.push_back(cell_from_field(each, source_.reading) + " AS " + each.cell());
  return fmt::format("(SELECT {} FROM {})", join(selected, ", "), table);
}

std::string Dataset::rows_with_files() const {
  return typed_rows(cells_of(origin_->table_with_files(), {k_file_column}));
}

std::string Dataset::numbered_rows() const {
  return typed_rows(
      cells_of(origin_->table_with_files(), {k_file_column, std::string{"row_number() OVER () AS "} + k_row_column}));
}

std::string Dataset::written_rows() const {
  const std::optional<std::string> with_records = origin_->table_with_records();
  Names selected = with_records ? Names{k_record_column} : Names{};
  for (const Column& each : columns_) selected.push_back(each.field + " AS " + each.written());
  return typed_rows(cells_of(with_records.value_or(origin_->table()), selected));
}

std::string Dataset::cell_rows() const {
  return filler_ == Filler::dropped ? fmt::format("(SELECT * FROM {} WHERE NOT {})", cells(), is_filler()) : cells();
}

Names Dataset::read_exactly() {
  origin_->keep_all_digits();
  Names notices;
  for (const std::string& column : origin_->coarsened_columns(engine_))
    notices.push_back(fmt::format("{}: column {} has instants in nanoseconds, which are cut to microseconds", name(),
                                  excerpt(column)));
  return notices;
}

std::string Dataset::first_rows_of_files(std::size_t last) const {
  return fmt::format(
      "(SELECT {0}, CAST(min(place) AS DOUBLE) FROM (SELECT {0}, row_number() OVER () AS place FROM {1} LIMIT {2}) "
      "GROUP BY 1)",
      k_file_column, origin_->table_with_files(), last);
}

std::string Dataset::rows() const {
  if (dialect().audits) return typed_rows(cells());
  if (source_.reading.null_values.empty() && source_.reading.text_columns.empty()) return origin_->table();
  Names selected;
  for (const Column& each : columns_) selected.push_back(cell_from_field(each, source_.reading) + " AS " + each.cell());
  return fmt::format("(SELECT {} FROM {} AS written)", join(selected, ", "), origin_->table());
}

}  // namespace tidemark
