#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/node.hpp"

namespace tidemark {

/// A row that is shown because it is at fault. It is never stored or sent.
struct ExampleRow {
  struct Cell {
    std::string column;
    std::optional<std::string> text;
  };

  std::string file{};                 ///< Empty for a table of a database.
  std::size_t row = 0;                ///< From 1, within the file. 0 for a row on a server.
  std::optional<std::size_t> line{};  ///< Where it begins, in a file that has lines.
  std::vector<Cell> key{};
  std::vector<Cell> cells{};  ///< Those that the check read.

  /// "orders.csv:17 (order_id = '1005'): email is empty".
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Node node() const;
};

}  // namespace tidemark
