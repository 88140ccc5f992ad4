#include "data/lake/stream_sink.hpp"

#include <filesystem>
#include <map>

#include "base/files.hpp"
#include "base/json.hpp"
#include "data/lake/places.hpp"
#include "data/storage/http.hpp"

namespace tidemark {
namespace {

constexpr const char* k_sink_log = "_spark_metadata/";
constexpr std::size_t k_sink_log_limit_mb = 1024;

/// Each batch has a file named by its number. One that ends in .compact holds all earlier batches too.
Names current_log(Storage& storage, const std::string& folder) {
  std::map<double, std::string> batches;
  for (const std::string& name : names_in(storage, path_below(folder, k_sink_log))) {
    if (const std::optional<double> number = parse_number(replace_all(name, ".compact", ""))) batches[*number] = name;
  }
  Names paths;
  for (const auto& [number, name] : batches) {
    if (name.ends_with(".compact")) paths.clear();
    paths.push_back(path_below(folder, k_sink_log + name));
  }
  return paths;
}

}  // namespace

bool is_stream_sink(Storage& storage, const std::string& folder) {
  return storage.is_folder(path_below(folder, k_sink_log));
}

std::set<std::string> committed_files(Storage& storage, const std::string& folder) {
  const Names paths = current_log(storage, folder);
  ScratchFolder scratch;
  const Names copies = storage.fetch(paths, scratch);
  std::set<std::string> names;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    for (const std::string& line : split(read_file(copies[i], k_sink_log_limit_mb), '\n')) {
      if (!line.starts_with('{')) continue;  // The first has the log's version.
      const Node entry = parse_json(line, paths[i]);
      const std::string name = percent_decoded(std::filesystem::path{entry["path"].text()}.filename());
      entry["action"] == "delete" ? void(names.erase(name)) : void(names.insert(name));
    }
  }
  return names;
}

}  // namespace tidemark
