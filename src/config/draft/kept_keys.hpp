#pragma once

#include "config/draft/suite_draft.hpp"

namespace tidemark {

/// Adds to the draft what only the suite at `path` has, each with the comment above it: keys, checks, and keys of the
/// source and of its tables. A file that is no suite has nothing to keep.
void keep_additions(const std::string& path, SuiteDraft& draft);

}  // namespace tidemark
