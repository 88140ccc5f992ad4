#pragma once

#include <string>

#include "dataset/dataset.hpp"
#include "draft/suite_draft.hpp"

namespace tidemark {

struct DraftOptions {
  std::string source_path;   ///< As the suite should name it.
  Node reading{};            ///< The reading options that were needed, by their keys.
  std::string suite_path{};  ///< Empty if it has none yet.
};

/// Profiles the data, and returns a short, commented suite that passes on it. Throws Error.
[[nodiscard]] SuiteDraft draft_suite(Dataset& data, const DraftOptions& options);

}  // namespace tidemark
