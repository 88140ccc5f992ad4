#pragma once

#include "logic/model/pseudonyms.hpp"
#include "logic/watch/profile.hpp"

namespace tidemark {

// Which of a profile's cells may be stored and sent.

/// Whether the text of one of the column's values may.
[[nodiscard]] bool may_keep(const ColumnProfile& column, const Frequent& value);
/// Leaves only the digests of the other values.
void forget_private_cells(Profile& profile);

void mark_private_keys(KeyProfile& keys);
/// A key's numbers are single cells. They may be kept where it stands for a shop or a region, but not for a person.
[[nodiscard]] bool is_about_persons(const TableProfile& table, const KeyProfile& keys);

void rename_private_segments(WatchedNight& night, const Pseudonyms& pseudonyms);

}  // namespace tidemark
