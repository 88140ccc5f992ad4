#include "front/report/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tidemark {

std::string format_table(const Names& header, const std::vector<Names>& rows) {
  constexpr std::size_t k_widest = 60;  // One long cell must not push every row's next one off the screen.
  std::vector<std::size_t> widths(header.size());
  for (const Names& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], std::min(k_widest, code_points(row[i])));
  }
  std::string text;
  const auto add = [&](const Names& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string cell = printable(row[i]);
      const std::size_t width = std::max({widths[i], header[i].size(), code_points(cell)});
      text.append(cell).append(width - code_points(cell) + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  };
  if (!rows.empty()) add(header);
  std::ranges::for_each(rows, add);
  return text;
}

std::string sparkline(std::span<const double> values) {
  constexpr std::array k_blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (values.size() < 2) return {};
  const auto [least, most] = std::ranges::minmax(values);
  std::string text;
  for (const double value : values) {
    const double height = (value / 2 - least / 2) / (most / 2 - least / 2);  // Halved, so that it cannot overflow.
    text += k_blocks.at(std::isfinite(height) ? static_cast<std::size_t>(std::lround(height * 7)) : 3);
  }
  return text;
}

std::string paint(const std::string& text, Status status, bool colour) {
  constexpr std::array k_codes{"32", "36", "1;33", "1;31", "1;35"};
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", k_codes.at(static_cast<std::size_t>(status)), text) : text;
}

std::string badge(Status status, bool colour) {
  constexpr std::array k_badges{"pass ", "learn", "WARN ", "FAIL ", "ERROR"};
  return paint(k_badges.at(static_cast<std::size_t>(status)), status, colour);
}

std::string count_statuses(std::span<const Status> statuses, bool colour) {
  constexpr std::array k_words{"passed", "learning", "warned", "failed", "could not be evaluated"};
  Names parts;
  for (std::size_t i = k_words.size(); i-- > 0;) {
    const auto status = static_cast<Status>(i);
    if (const auto count = std::ranges::count(statuses, status); count > 0)
      parts.push_back(paint(fmt::format("{} {}", count, k_words.at(i)), status, colour));
  }
  return join(parts, ", ");
}

std::string progress_bar(double share) {
  constexpr std::size_t k_width = 30;
  if (share >= 1) return "\r\x1b[K";
  return fmt::format("\rscanning [{:<{}}] {:3.0f}%", std::string(static_cast<std::size_t>(share * k_width), '#'),
                     k_width, share * 100);
}

}  // namespace tidemark
