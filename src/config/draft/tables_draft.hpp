#pragma once

#include "config/draft/draft.hpp"
#include "data/place/written_source.hpp"

namespace tidemark {

struct FoundTables {
  std::string home;  ///< It may have gained `{date}`.
  Names names;
};

/// Those of a database of which none is named, of a folder whose entries are not the parts of one table, or of the
/// newest among dated folders like that. Nothing for any other source. Throws Error.
[[nodiscard]] std::optional<FoundTables> tables_at(Engine& engine, const WrittenSource& source);

/// A suite that watches them all.
[[nodiscard]] SuiteDraft draft_for_tables(const DraftOptions& options, const Names& tables, const Zone& zone);

}  // namespace tidemark
