#include "support/small_shop.hpp"

#include <fmt/format.h>

#include "support/servers.hpp"

namespace tidemark {

SmallShop::SmallShop(const std::string& kind, int days) : url_{fresh_database(kind)} {
  for (const char* table : {"customers (id int, tier text, joined timestamp)",
                            ("orders (id int, customer_id int, channel text, status text, total numeric(9, 2), placed "
                             "timestamp, changed timestamp)"),
                            "items (id int, order_id int, quantity int, price numeric(9, 2), added timestamp)",
                            "payments (id int, order_id int, amount numeric(9, 2), paid timestamp)",
                            "takings (day date, channel text, orders int, total numeric(12, 2))"})
    run(std::string{"CREATE TABLE "} + table);
  while (today_ + 1 < days) load();
}

void SmallShop::learn(int nights, const std::string& more_lines) {
  must({"init", url_, "-o", "s.yaml"});
  write("s.yaml", replace_all(read_file("s.yaml", 1), without_secrets(url_), url_) + more_lines);
  must({"backfill", "s.yaml"});
  for (int i = 0; i < nights; ++i) {
    const Ran ran = night();
    CAPTURE(date(today_), ran.each("incidents", "summary"));
    REQUIRE(ran.code == 0);
  }
}

void SmallShop::load(const Names& damage) {
  const std::string now = date(++today_);
  run(
      fmt::format("UPDATE orders SET status = 'shipped', changed = '{0} 08:00:00' WHERE status = 'new' AND (id % 3 > 0 "
                  "OR placed < '{1}')",
                  now, date(today_ - 1)));
  Names customers;
  Names orders;
  Names items;
  for (int i = 20 + roll(4); i > 0; --i)
    customers.push_back(
        fmt::format("{}, '{}', '{} 05:{:02}:00'", ++customers_, roll(4) > 0 ? "basic" : "plus", now, 59 - i));
  for (int i = 0, count = 100 + roll(10); i < count; ++i) {
    const std::string time = fmt::format("'{} {:02}:{:02}:{:02}'", now, 6 + 16 * i / count, roll(60), roll(60));
    int cents = 0;
    ++orders_;
    for (int left = 1 + roll(3); left > 0; --left) {
      const int quantity = 1 + roll(3);
      const int price = 500 + roll(4000);
      items.push_back(fmt::format("{}, {}, {}, {}, {}", ++items_, orders_, quantity, price / 100.0, time));
      cents += quantity * price;
    }
    const int customer = i < 10 ? customers_ - i : 1 + roll(customers_);
    orders.push_back(fmt::format("{0}, {1}, '{2}', 'new', {3}, {4}, {4}", orders_, customer,
                                 roll(3) > 0 ? "web" : "app", cents / 100.0, time));
    payments_due_[today_ + (roll(8) > 0 ? 0 : 1 + roll(2))].push_back(
        fmt::format("{}, {}, {}", orders_, cents / 100.0, time));
  }
  Names payments = std::move(payments_due_[today_]);
  for (std::string& payment : payments) payment = fmt::format("{}, {}", ++payments_, payment);
  insert("customers", customers);
  insert("orders", orders);
  insert("items", items);
  insert("payments", payments);
  for (const std::string& sql : damage) run(replace_all(sql, "{day}", now));
  run("DELETE FROM takings");
  run("INSERT INTO takings SELECT date(placed), channel, count(*), round(sum(total), 2) FROM orders GROUP BY 1, 2");
}

Ran SmallShop::verify(const Names& more) const {
  Names words{"verify", "s.yaml", "--at", date(today_)};
  words.insert(words.end(), more.begin(), more.end());
  return cli(words);
}

Ran SmallShop::night(const Names& damage, const Names& more) {
  load(damage);
  return verify(more);
}

void SmallShop::run(const std::string& sql) const { run_sql(url_, sql); }

void SmallShop::insert(const char* table, const Names& rows) const {
  run(fmt::format("INSERT INTO {} VALUES ({})", table, join(rows, "), (")));
}

}  // namespace tidemark
