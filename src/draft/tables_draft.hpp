#pragma once

#include "draft/draft.hpp"
#include "source/written_source.hpp"

namespace tidemark {

/// The tables of a database of which none is named, or of a folder whose entries are not the parts of one table. None
/// for any other source. Throws Error.
[[nodiscard]] Names tables_at(Engine& engine, const WrittenSource& source);

/// A suite that watches them all.
[[nodiscard]] SuiteDraft draft_for_tables(const DraftOptions& options, const Names& tables, const Zone& zone);

}  // namespace tidemark
