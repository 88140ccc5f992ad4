#include "data/database/drivers.hpp"

#include <fmt/core.h>

#include <array>

#include "base/address.hpp"

namespace tidemark {
namespace {

constexpr std::array k_server_drivers{postgres_driver, mysql_driver, trino_driver};

const Driver& driver_of_scheme(const std::string& scheme, const Location& where) {
  Names known;
  for (const auto driver : k_server_drivers) {
    if (is_one_of(scheme, driver().schemes)) return driver();
    known.push_back(driver().schemes.front() + "://");
  }
  const std::string last = known.back();
  known.pop_back();
  throw UsageError{where, fmt::format("a URL must start with {} or {}", join(known, ", "), last),
                   "name a SQLite file by its path; only data can lie at s3:// or https://"};
}

}  // namespace

const Driver& driver_of(const Address& address, const Location& where) {
  if (!address.is_url()) return sqlite_driver();
  const Driver& driver = driver_of_scheme(address.scheme(), where);
  if (address.has_stray_at())
    throw UsageError{where, "the URL has an @ that does not end its user and password",
                     "within them and in parameters, write @ as %40, / as %2F, ? as %3F and # as %23"};
  return driver;
}

std::unique_ptr<Database> open_database(const Address& address, const DatabaseOptions& options) {
  return driver_of(address).open(address.text(), options);
}

}  // namespace tidemark
