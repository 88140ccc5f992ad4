#include "data/database/adbc_settings.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "base/document.hpp"
#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "base/secrets.hpp"

namespace tidemark {
namespace {

const AdbcVendor& vendor_named_in(const Setting& source) {
  Names keys;
  for (const AdbcVendor& vendor : adbc_vendors()) keys.emplace_back(vendor.key);
  const std::string named = source["dialect"].given() ? source["dialect"].choice(keys) : "";
  const std::string library = lower(file_stem(source["adbc"]["driver"].text()));
  for (const AdbcVendor& vendor : adbc_vendors()) {
    if (named.empty() ? contains(library, vendor.clue) : named == vendor.key) return vendor;
  }
  source["adbc"]["driver"].fail("the driver's name does not tell which SQL it speaks",
                                "add dialect, beside adbc: " + join(keys, ", "));
}

std::string library_named(const Setting& driver) {
  std::string name = driver.text();
  if (contains(name, "/")) return beside(driver.where().file, name);
  if (contains(name, ".so")) return name;
  return (contains(name, "adbc") || name == "duckdb" ? "lib" : "libadbc_driver_") + name + ".so";
}

}  // namespace

AdbcSettings AdbcSettings::parse(const Setting& source) {
  const Setting adbc = source["adbc"];
  adbc.allow_only({"driver", "options"});
  AdbcSettings settings{&vendor_named_in(source), library_named(adbc["driver"])};
  if (!adbc["options"].node().is_map() && !adbc["options"].node().is_null())
    adbc["options"].fail("'options' must be a mapping", "write it like {uri: \"${WAREHOUSE_URI}\"}");
  const Node& given = adbc["options"].node();
  for (const auto& [key, value] : given.map()) settings.options.emplace_back(key, adbc["options"][key].text());
  if (!contains(file_stem(settings.library), "duckdb")) return settings;
  // DuckDB's driver has its own entry, and would make a file that is missing.
  if (given["entrypoint"].is_null()) settings.options.emplace_back("entrypoint", "duckdb_adbc_init");
  for (auto& [key, value] : settings.options) {
    if (key == "path" && !contains(value, ":")) value = beside(adbc.where().file, value);
  }
  if (!given["path"].is_null()) settings.options.emplace_back("access_mode", "READ_ONLY");
  return settings;
}

AdbcSettings AdbcSettings::load(const std::string& path) {
  Mistakes mistakes;
  const Node content = expand_variables(read_document(path), path, mistakes);
  mistakes.raise();
  const Setting file{content, path, "the connection"};
  file.allow_only({"adbc", "dialect"});
  return parse(file);
}

std::string AdbcSettings::without_secrets(std::string complaint) const {
  static const RE2 k_secret_key{"(?i)pass|secret|token|key|credential|uri|url|dsn"};
  static const RE2 k_secret_part{R"((?i)(?::([^:@/]+)@|(?:pass|secret|token|key)\w*=([^&;\s]+)))"};
  for (const auto& [key, value] : options) {
    Names secrets{RE2::PartialMatch(key, k_secret_key) ? value : ""};
    re2::StringPiece rest{value};
    for (std::string password, parameter; RE2::FindAndConsume(&rest, k_secret_part, &password, &parameter);)
      secrets.push_back(password + parameter);
    std::erase(secrets, "");
    for (const std::string& secret : secrets) complaint = replace_all(complaint, secret, "***");
  }
  return redacted(std::move(complaint));
}

}  // namespace tidemark
