#include "data/dataset/first_rows.hpp"

#include <algorithm>

#include "base/side_by_side.hpp"

namespace tidemark {
namespace {

/// Where most of so many first cells differ, the rest likely do too.
constexpr std::size_t k_cells_to_tell = 200;

}  // namespace

FirstRows::FirstRows(const ResultColumns& result, std::size_t column_count, std::size_t workers)
    : columns(column_count) {
  const std::vector<std::int64_t> all_hashes = result.integers(column_count);
  const std::vector<std::int64_t> is_header = result.integers(column_count + 1);
  for (std::size_t row = 0; row < all_hashes.size(); ++row) {
    if (is_header[row] == 0) hashes.push_back(all_hashes[row]);
  }
  headers = all_hashes.size() - hashes.size();
  side_by_side(column_count, workers, [&](std::size_t column, std::size_t /*worker*/) {
    const std::vector<std::optional<std::string_view>> texts = result.texts(column);
    auto cells = std::make_shared<CodedCells>();
    cells->codes.reserve(texts.size());
    for (std::size_t row = 0; row < texts.size(); ++row) {
      if (row == k_cells_to_tell && 10 * cells->texts.size() > 9 * row) cells->texts.reserve(texts.size());
      if (is_header[row] == 0) cells->add(texts[row]);
    }
    columns[column] = std::move(cells);
  });
  for (std::size_t row = 0; row < hashes.size() && !has_empty_row; ++row)
    has_empty_row = std::ranges::all_of(columns, [&](const auto& cells) { return cells->codes[row] == 0; });
}

std::vector<Cell> FirstRows::cells_of(std::size_t column) const {
  const CodedCells& coded = *columns[column];
  std::vector<Cell> cells;
  cells.reserve(coded.texts.size());
  for (std::size_t row = 0; cells.size() < coded.texts.size(); ++row) {
    if (coded.codes[row] <= cells.size()) continue;
    const auto& [text, count] = coded.texts[cells.size()];
    cells.push_back({row + 1, text, static_cast<std::size_t>(count)});
  }
  return cells;
}

}  // namespace tidemark
