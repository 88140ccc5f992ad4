#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

/// Lines up the cells of each row, and makes them printable. A column that is empty below the header is left out.
[[nodiscard]] std::string format_table(const Names& header, const std::vector<Names>& rows);

/// One block character for each value, from the least to the greatest.
[[nodiscard]] std::string sparkline(std::span<const double> values);

/// `text` in the colour of the status.
[[nodiscard]] std::string paint(const std::string& text, Status status, bool colour);

/// Such as FAIL, in its colour. All are five characters wide.
[[nodiscard]] std::string badge(Status status, bool colour);

/// "1 failed, 8 passed", the worst first.
[[nodiscard]] std::string count_statuses(std::span<const Status> statuses, bool colour);

/// Draws over the line that it drew before, and clears it at 1.
[[nodiscard]] std::string progress_bar(double share);

}  // namespace tidemark
