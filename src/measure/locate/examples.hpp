#pragma once

#include <optional>

#include "logic/model/example_row.hpp"
#include "measure/locate/suspects.hpp"

namespace tidemark {

struct ExampleRequest {
  Tags segment{};
  Names key{};  ///< Without one, the first column serves if it seems to be one.
  std::size_t most = 0;
  Names unshown{};  ///< Columns, in lower case, whose cells the suite wants nobody to see.
};

/// The first of the offending rows. It costs a scan, and throws Error.
[[nodiscard]] std::vector<ExampleRow> find_examples(Dataset& data, const std::optional<Slicing>& slicing,
                                                    const Suspects& suspects, const ExampleRequest& request);

}  // namespace tidemark
