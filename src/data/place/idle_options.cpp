#include "data/place/idle_options.hpp"

#include <fmt/core.h>

#include <array>

namespace tidemark {

Names idle_options(const Source& source, const Origin& origin) {
  if (source.inherits_reading) return {};
  const ReadingOptions& given = source.reading;
  const Format format = origin.format();
  const bool is_delimited = format == Format::delimited;
  const bool is_text = is_delimited || format == Format::json;
  const bool is_sheet = origin.is_workbook();
  Names notices;
  for (const auto& [key, is_idle] : {std::pair{"delimiter", given.delimiter != 0 && (!is_delimited || is_sheet)},
                                     {"skip", given.skip && !is_delimited},
                                     {"header", !given.has_header && !is_delimited},
                                     {"totals", given.totals != Totals::refuse && !is_delimited},
                                     {"quoting", given.quoting != Quoting::doubled && (!is_delimited || is_sheet)},
                                     {"decimal", given.decimal != 0 && !is_text},
                                     {"encoding", !given.encoding.empty() && (!is_text || is_sheet)},
                                     {"sheet", !given.sheet.empty() && !is_sheet},
                                     {"snapshot", !given.snapshot.empty() && source.files() == nullptr},
                                     {"int96", given.int96_is_local && format != Format::parquet},
                                     {"date_format", !given.date_format.empty() && !origin.dialect().calls_back},
                                     {"compute", source.asks_to_compute_there && source.computes_here()}}) {
    if (!is_idle) continue;
    constexpr std::array k_format_names{"delimited text", "JSON", "Parquet", "this database"};
    notices.push_back(fmt::format("{}: {} has no effect on {}", origin.name(), source.option_name(key),
                                  is_sheet ? "a workbook" : k_format_names.at(static_cast<std::size_t>(format))));
  }
  return notices;
}

}  // namespace tidemark
