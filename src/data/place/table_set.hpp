#pragma once

#include <map>

#include "data/database/catalog.hpp"
#include "data/engine/engine.hpp"
#include "data/place/written_source.hpp"

namespace tidemark {

/// Many tables of one database, folder or workbook, each of which is a dataset.
struct TableSet {
  WrittenSource home{};  ///< With the reading options that all of them share.
  Names patterns{"*"};
  Names excluded{};
  std::string picked{};  ///< By --table.

  /// Or a workbook: anything but a database.
  [[nodiscard]] bool is_folder() const;
  [[nodiscard]] bool is_workbook() const;
  [[nodiscard]] bool admits(const std::string& table) const;
  /// Those that it admits and that are there at that time or, without one, at any, by their names. Throws Error.
  [[nodiscard]] std::map<std::string, Source> find(Engine& engine, std::optional<Timestamp> time) const;
  /// All that its place has, with the views and those that it does not admit. Throws Error.
  [[nodiscard]] std::vector<CatalogEntry> catalog(Engine& engine, std::optional<Timestamp> time = std::nullopt) const;
  /// Of the folders that `{date}` stands for.  Nothing if there is no date. Throws Error.
  [[nodiscard]] std::optional<Timestamp> newest_time(Engine& engine) const;
  /// That of a table, or of an entry of the folder.
  [[nodiscard]] Source source_of(const std::string& entry) const;
};

/// By a name or a glob, in any case.
[[nodiscard]] bool matches_table(const std::string& pattern, const std::string& table);

}  // namespace tidemark
