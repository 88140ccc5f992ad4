#include "logic/model/aspect.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr std::array<std::string_view, 14> k_aspect_names{
    "values",     "defect",    "structure", "age",        "rows",    "repeated_rows", "keys",
    "lost_value", "new_value", "past_rows", "past_cells", "orphans", "childless",     "totals"};

}  // namespace

std::string_view aspect_name(Aspect aspect) { return k_aspect_names.at(static_cast<std::size_t>(aspect)); }

Aspect parse_aspect(std::string_view name) {
  const auto* found = std::ranges::find(k_aspect_names, name);
  if (found == k_aspect_names.end())
    throw Error{{}, "the repository has an unknown kind of failure, " + excerpt(name), "upgrade tidemark"};
  return static_cast<Aspect>(found - k_aspect_names.begin());
}

}  // namespace tidemark
