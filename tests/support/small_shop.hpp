#pragma once

#include <random>

#include "support/fixtures.hpp"

namespace tidemark {

/// A warehouse that declares no keys: customers, orders that are shipped a day or two later, their items, payments that
/// may come late, and the takings of each day. The suite that `init` writes for it is s.yaml.
class SmallShop {
 public:
  /// `kind` is a SQLite file's name or a server's kind. It starts with so many days loaded.
  explicit SmallShop(const std::string& kind = "w.db", int days = 21);

  /// Runs `init` and `backfill`, and then so many sound nights, which must pass.
  void learn(int nights, const std::string& more_lines = {});
  /// Loads the next day, runs the statements, in which {day} is that day, and rebuilds the takings.
  void load(const Names& damage = {});
  [[nodiscard]] Ran verify(const Names& more = {}) const;
  Ran night(const Names& damage = {}, const Names& more = {});
  void run(const std::string& sql) const;

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] int today() const { return today_; }

 private:
  int roll(int sides) { return static_cast<int>(dice_() % static_cast<unsigned>(sides)); }
  void insert(const char* table, const Names& rows) const;

  Sandbox sandbox_;
  std::string url_;
  std::minstd_rand dice_{7};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same shop each time.
  int today_ = -1;
  int customers_ = 0;
  int orders_ = 0;
  int items_ = 0;
  int payments_ = 0;
  std::map<int, Names> payments_due_;
};

}  // namespace tidemark
