#pragma once

#include <optional>
#include <string>

namespace tidemark {

/// A folder that has a dbt_project.yml.
class DbtProjectFolder {
 public:
  /// Nothing if the folder is none.
  [[nodiscard]] static std::optional<DbtProjectFolder> at(const std::string& folder);

  /// Where dbt writes it, whether or not it has.
  [[nodiscard]] std::string manifest() const;
  /// The file or URL of its profile's default target, with any password. Throws UsageError.
  [[nodiscard]] std::string database() const;

 private:
  explicit DbtProjectFolder(std::string project_file) : project_file_{std::move(project_file)} {}

  std::string project_file_;
};

}  // namespace tidemark
