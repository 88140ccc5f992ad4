#include "config/odcs/contract.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/files.hpp"
#include "data/storage/http.hpp"

namespace tidemark::odcs {
namespace {

std::string text_if_given(const Setting& setting) { return setting.node().is_null() ? "" : setting.text(); }

/// Empty for a kind of server that needs more than a contract says.
std::string place_of_server(const Setting& server) {
  const auto part = [&](const char* key) { return text_if_given(server[key]); };
  const std::string type = lower(part("type"));
  const std::string host = part("host") + (part("port").empty() ? "" : ":" + part("port"));
  if (type == "local") return part("path");
  if (type == "s3") return part("location");
  if (type == "duckdb") return part("database");
  if (type == "mysql") return fmt::format("mysql://{}/{}", host, percent_encoded(part("database")));
  if (type == "trino")
    return fmt::format("trino://{}/{}/{}", host, percent_encoded(part("catalog")), percent_encoded(part("schema")));
  if (type != "postgres" && type != "postgresql") return {};
  return fmt::format("postgresql://{}/{}{}", host, percent_encoded(part("database")),
                     part("schema").empty() ? "" : "?options=" + percent_encoded("-csearch_path=" + part("schema")));
}

}  // namespace

Contract::Contract(Node document, std::string path) : document_{std::move(document)}, path_{std::move(path)} {
  const Setting version = root()["apiVersion"];
  if (!text_if_given(version).starts_with("v3."))
    version.fail("only version 3 of the Open Data Contract Standard can be read", "write apiVersion: v3.1.0");
}

std::string Contract::name() const {
  for (const char* key : {"name", "dataProduct", "id"}) {
    if (std::string name = text_if_given(root()[key]); !name.empty()) return name;
  }
  return file_stem(path_);
}

std::string Contract::owner() const {
  const Setting team = root()["team"];
  const bool has_members = team.node().is_map();
  if (has_members && team["name"].given()) return team["name"].text();
  for (const Setting& member : listed(has_members ? team["members"] : team)) {
    if (contains(lower(text_if_given(member["role"])), "owner") && !member["dateOut"].given())
      return text_if_given(member["username"]);
  }
  return {};
}

std::string Contract::place() const {
  const std::vector<Setting> servers = listed(root()["servers"]);
  return servers.size() == 1 ? place_of_server(servers[0]) : "";
}

std::vector<Setting> Contract::listed(const Setting& list) {
  if (list.node().is_null()) return {};
  if (!list.node().is_list()) list.fail("'" + list.name() + "' must be a list");
  std::vector<Setting> items = list.items();
  for (const Setting& item : items) {
    if (!item.node().is_map()) item.fail("each item of '" + list.name() + "' must be a mapping");
  }
  return items;
}

std::string physical_name(const Setting& element) {
  return element[element["physicalName"].node().is_null() ? "name" : "physicalName"].text();
}

bool is_called(const Setting& element, const std::string& word) {
  const Names names{text_if_given(element["name"]), text_if_given(element["physicalName"]),
                    text_if_given(element["id"])};
  return !word.empty() && std::ranges::count(names, lower(word), lower) > 0;
}

}  // namespace tidemark::odcs
