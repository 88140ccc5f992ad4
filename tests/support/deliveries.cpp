#include "support/deliveries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <random>

namespace tidemark {

void Delivery::change(const std::string& column, const std::function<std::string(const std::string&)>& to,
                      std::size_t step) {
  const auto place = static_cast<std::size_t>(std::ranges::find(header, column) - header.begin());
  for (std::size_t i = 0; i < rows.size(); i += step) rows[i].at(place) = to(rows[i].at(place));
}

void Delivery::fill(const std::string& column, const std::string& cell, std::size_t step) {
  change(
      column, [&](const std::string& /*old*/) { return cell; }, step);
}

std::string Delivery::csv() const {
  std::string text = join(header, ",") + "\n";
  for (const Names& row : rows) text += join(row, ",") + "\n";
  return text;
}

Delivery orders_of(int night) {
  std::mt19937 random{static_cast<unsigned>(night)};
  const auto below = [&](std::size_t end) { return random() % end; };
  const Names countries{"DE", "DE", "DE", "FR", "FR", "IT"};
  const Names statuses{"paid", "paid", "paid", "open", "refunded"};
  Delivery orders{{"id", "placed", "country", "status", "amount", "mail"}};
  orders.rows.resize((night % 7 < 5 ? 190 : 75) + below(20));
  int id = night * 1000;
  for (Names& row : orders.rows) {
    row = {std::to_string(++id),
           fmt::format("{} {:02}:{:02}:00", date(night), id % 24, below(60)),
           countries[below(countries.size())],
           statuses[below(statuses.size())],
           fmt::format("{:.2f}", static_cast<double>(1000 + below(9000)) / 100),
           below(30) == 0 ? "" : fmt::format("c{}@example.com", below(5000))};
  }
  return orders;
}

Delivery shops_of(int night) {
  Delivery shops{{"day", "shop", "sold", "total"}};
  for (int shop = 1; shop <= 20; ++shop) {
    std::mt19937 random{static_cast<unsigned>(shop)};
    int sold = 0;
    int total = 9000 * shop;
    for (int i = 0; i <= night; ++i) {
      sold = 50 * shop + static_cast<int>(random() % 30);
      total += sold;
    }
    shops.rows.push_back({date(night), fmt::format("shop{}", shop), std::to_string(sold), std::to_string(total)});
  }
  return shops;
}

void deliver(int night, const Delivery& delivery) { write("feed/" + date(night) + ".csv", delivery.csv()); }

void learn_feed(const std::string& lines, const Deliveries& deliveries, int end) {
  for (int night = 0; night < end; ++night) deliver(night, deliveries(night));
  write("s.yaml", "source: feed/{date}.csv\nrepository: tidemark.db\nevery: 1d\n" + lines + "\n");
  must({"backfill", "s.yaml"});
}

Ran verify_night(int night, const Delivery& delivery, const Names& more) {
  deliver(night, delivery);
  Names words{"verify", "s.yaml", "--at", date(night)};
  words.insert(words.end(), more.begin(), more.end());
  return cli(words);
}

Names metrics_with(const Ran& ran, const char* status) {
  Names metrics;
  for (const Node& check : ran.json["checks"].list()) {
    if (check["status"] == status) metrics.push_back(check["metric"].text());
  }
  return metrics;
}

}  // namespace tidemark
