#pragma once

#include <functional>

#include "support/fixtures.hpp"

namespace tidemark {

/// One night's table, as text.
struct Delivery {
  Names header{};
  std::vector<Names> rows{};

  /// Changes the column's cell in each `step`th row.
  void change(const std::string& column, const std::function<std::string(const std::string&)>& to,
              std::size_t step = 1);
  void fill(const std::string& column, const std::string& cell, std::size_t step = 1);
  [[nodiscard]] std::string csv() const;
};

using Deliveries = std::function<Delivery(int night)>;

/// About 200 on a working day and 80 at the weekend: id, placed, country, status, amount, mail.
[[nodiscard]] Delivery orders_of(int night);
/// A row for each of 20 shops: day, shop, sold, and its running total.
[[nodiscard]] Delivery shops_of(int night);

/// Writes feed/DATE.csv.
void deliver(int night, const Delivery& delivery);
/// Writes s.yaml with these lines, and lets it learn from the nights before `end`.
void learn_feed(const std::string& lines, const Deliveries& deliveries, int end);
/// Delivers the night, and verifies s.yaml.
Ran verify_night(int night, const Delivery& delivery, const Names& more = {});
/// The metrics of the checks with that status.
[[nodiscard]] Names metrics_with(const Ran& ran, const char* status);

}  // namespace tidemark
