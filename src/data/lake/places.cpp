#include "data/lake/places.hpp"

#include <filesystem>

#include "base/address.hpp"

namespace tidemark {

Names names_in(Storage& storage, const std::string& folder) {
  Names names;
  for (const FolderEntry& entry : storage.entries(folder)) names.push_back(entry.name);
  return names;
}

std::string path_below(const std::string& folder, const std::string& name) {
  return std::filesystem::path{folder} / name;
}

std::optional<std::string> absolute_place(const std::string& place, const std::string& table) {
  const bool is_on_s3 = is_object_url(table);
  if (is_on_s3 && is_object_url(place)) return table.substr(0, table.find(':')) + place.substr(place.find(':'));
  for (const std::string_view scheme : {"file://localhost", "file://", "file:", ""}) {
    if (!is_on_s3 && place.starts_with(scheme) && place.substr(scheme.size()).starts_with('/'))
      return place.substr(scheme.size());
  }
  if (!contains(place, "://") && !place.starts_with('/') && !place.starts_with("file:/")) return std::nullopt;
  throw Error{{table}, "a file of the table lies outside its folder, at " + excerpt(without_secrets(place))};
}

FileFacts facts_of_table_file(Storage& storage, const std::string& path) {
  const std::optional<FileFacts> facts = storage.find(path);
  if (!facts)
    throw Error{{path}, "this file of the table is missing", "it may have been vacuumed, or left out of a copy"};
  return *facts;
}

}  // namespace tidemark
