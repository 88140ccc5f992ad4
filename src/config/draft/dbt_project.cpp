#include "config/draft/dbt_project.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <cstdlib>
#include <filesystem>

#include "base/document.hpp"
#include "base/files.hpp"
#include "base/setting.hpp"
#include "data/storage/http.hpp"

namespace tidemark {
namespace {

constexpr const char* k_name_it = "name the database: tidemark init URL";

std::string variable_or(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

/// Of Jinja, only a whole value that is an env_var() is understood.
std::string rendered(const Setting& setting, const std::string& otherwise = {}) {
  static const RE2 k_variable{
      R"(\s*\{\{\s*env_var\(\s*['"](\w+)['"]\s*(?:,\s*['"]?([^'"]*?)['"]?\s*)?\)[\s|\w]*\}\}\s*)"};
  std::string text = setting.node().is_null() ? otherwise : setting.text();
  std::string name;
  std::string fallback;
  if (RE2::FullMatch(text, k_variable, &name, &fallback)) return variable_or(name.c_str(), fallback);
  if (contains(text, "{{")) setting.fail("'" + setting.name() + "' has Jinja in it", k_name_it);
  return text;
}

}  // namespace

std::optional<DbtProjectFolder> DbtProjectFolder::at(const std::string& folder) {
  const std::string file = (std::filesystem::path{folder} / "dbt_project.yml").lexically_normal();
  return file_exists(file) ? std::optional{DbtProjectFolder{file}} : std::nullopt;
}

std::string DbtProjectFolder::manifest() const {
  const Node project = read_document(project_file_);
  return beside(project_file_,
                variable_or("DBT_TARGET_PATH", rendered(Setting{project, project_file_, ""}["target-path"], "target")) +
                    "/manifest.json");
}

std::string DbtProjectFolder::database() const {
  const std::string own = beside(project_file_, "profiles.yml");
  const std::string folder = variable_or("DBT_PROFILES_DIR", file_exists(own) ? "" : variable_or("HOME", "") + "/.dbt");
  const std::string file = folder.empty() ? own : folder + "/profiles.yml";
  if (!file_exists(file)) throw UsageError{{file}, "there is no such file, so dbt's database is unknown", k_name_it};
  const Node project = read_document(project_file_);
  const Node profiles = read_document(file);
  const Setting profile =
      Setting{profiles, file, "the profiles"}[rendered(Setting{project, project_file_, ""}["profile"])];
  const Setting target = profile["outputs"][rendered(profile["target"], "default")];
  const std::string type = rendered(target["type"]);
  if (type == "sqlite") return beside(project_file_, rendered(target["schemas_and_paths"]["main"]));
  if (type == "duckdb") return beside(project_file_, rendered(target["path"]));
  if (type != "postgres")
    target.fail("the project's default target is not PostgreSQL, DuckDB or SQLite",
                "name its ADBC connection: tidemark init warehouse.adbc.yaml");
  const std::string password = rendered(target["password"], rendered(target["pass"]));
  return fmt::format("postgresql://{}{}@{}:{}/{}", percent_encoded(rendered(target["user"])),
                     password.empty() ? "" : ":" + percent_encoded(password), percent_encoded(rendered(target["host"])),
                     rendered(target["port"], "5432"),
                     percent_encoded(rendered(target["dbname"], rendered(target["database"]))));
}

}  // namespace tidemark
