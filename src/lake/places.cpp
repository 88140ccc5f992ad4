#include "lake/places.hpp"

#include <algorithm>
#include <filesystem>

#include "core/location.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

Names names_in(const std::string& folder) {
  namespace fs = std::filesystem;
  Names names;
  std::error_code problem;
  if (!fs::is_directory(folder, problem)) return names;
  for (fs::directory_iterator next{folder, problem}; !problem && next != fs::directory_iterator{};
       next.increment(problem))
    names.push_back(next->path().filename());
  if (problem) throw Error{{folder}, "cannot look into it: " + problem.message(), "check its permissions"};
  std::ranges::sort(names);
  return names;
}

std::optional<std::string> local_path_of(const std::string& place, const std::string& table) {
  for (const std::string_view scheme : {"file://localhost", "file://", "file:", ""}) {
    if (place.starts_with(scheme) && place.substr(scheme.size()).starts_with('/')) return place.substr(scheme.size());
  }
  if (!contains(place, "://")) return std::nullopt;
  throw Error{{table}, "a file of the table lies outside its folder, at " + excerpt(without_secrets(place))};
}

}  // namespace tidemark
