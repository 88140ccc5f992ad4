#pragma once

#include "config/draft/draft.hpp"
#include "config/draft/warehouse/warehouse.hpp"
#include "data/place/written_source.hpp"

namespace tidemark {

/// Those of a database of which none is named, of a folder whose entries are not the parts of one table, or of the
/// newest among dated folders like that. Their home may have gained `{date}`. Nothing for any other source. Throws
/// Error.
[[nodiscard]] std::optional<TableSet> tables_at(Engine& engine, const WrittenSource& source);

/// A suite that watches them all.
[[nodiscard]] SuiteDraft draft_for_tables(const DraftOptions& options, const Warehouse& warehouse, const Zone& zone);

}  // namespace tidemark
