#include "measure/profiler/cell_reading.hpp"

#include <cmath>
#include <optional>

#include "data/files/written_number.hpp"
#include "measure/profiler/cell_sql.hpp"

namespace tidemark {
namespace {

std::optional<Timestamp> read_millis(std::string_view text) {
  const std::optional<double> millis = parse_number(text);
  return millis && std::abs(*millis) < 1e15 ? std::optional{from_millis(*millis)} : std::nullopt;
}

std::vector<CellReading::ReadTime> ways_to_read_times(const Guess& guess, const std::string& format, const Zone& zone) {
  if (guess.by_format) return {[=](std::string_view text) { return zone.parse(text, format); }};
  const auto in_order = [&](DateOrder order) -> CellReading::ReadTime {
    return [=](std::string_view text) { return parse_written_time(text, zone, order); };
  };
  if (guess.kind == Kind::time) return {in_order(guess.order)};
  // Some of its years may have two digits.
  const auto with_century = [&](DateOrder order) -> CellReading::ReadTime {
    return [=](std::string_view text) { return parse_time_of_any_year(text, zone, order); };
  };
  return {with_century(DateOrder::day_first), with_century(DateOrder::month_first)};
}

}  // namespace

Kind kind_for_watch(const Column& column) {
  if (column.is_quoted_value()) return Kind::text;
  return column.guess.doubt != Doubt::none ? column.guess.leaning : column.kind();
}

CellReading cell_reading(const Dataset& data, const Column& column, Timestamp around, bool keeps_cells) {
  const Zone& zone = data.engine().zone();
  if (is_stored_time(column))
    return {.times = {read_millis}, .is_written = false, .keeps_cells = keeps_cells, .zone = zone};
  const Guess& guess = column.guess;
  const ReadingOptions& options = data.source().reading;
  const char decimal = guess.decimal != 0                                   ? guess.decimal
                       : column.stored_type.empty() && options.decimal != 0 ? options.decimal
                                                                            : '.';
  CellReading reading{.keeps_cells = keeps_cells, .zone = zone};
  if (column.kind() != Kind::time) {
    reading.number = [decimal,
                      is_in_doubt = guess.doubt != Doubt::none](std::string_view text) -> std::optional<double> {
      if (has_leading_zero(text)) return std::nullopt;
      const std::optional<double> plain = decimal == '.' ? parse_number(text) : std::nullopt;
      const std::optional<double> written = plain ? plain : parse_written_number(text, decimal);
      // Either mark will do for a watch, as long as it is the same one each night.
      return written || !is_in_doubt ? written : parse_written_number(text, ',');
    };
  }
  reading.times = ways_to_read_times(guess, options.date_format, zone);
  reading.around = around;
  return reading;
}

}  // namespace tidemark
