#include "logic/watch/private_cells.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace tidemark {
namespace {

constexpr std::size_t k_keys_looked_at = 60;

/// Of the cells of one of the key's columns.
Privacy privacy_of_labels(const KeyProfile& keys, std::size_t column) {
  Names labels;
  const std::size_t step = keys.rows.size() / k_keys_looked_at + 1;
  for (std::size_t i = 0; i < keys.rows.size(); i += step) {
    if (!keys.rows[i].labels.empty()) labels.push_back(keys.rows[i].labels[column]);
  }
  return ColumnPrivacy{keys.key[column]}.of_most(labels);
}

void forget_private_values(TableProfile& table) {
  for (ColumnProfile& column : table.columns) {
    for (Frequent& value : column.values) {
      if (!may_keep(column, value)) value.text.reset();
    }
  }
}

}  // namespace

bool may_keep(const ColumnProfile& column, const Frequent& value) {
  return value.text && value.count >= k_rows_to_share_a_cell && column.privacy == Privacy::none &&
         !is_private(column.name, *value.text);
}

void forget_private_cells(Profile& profile) {
  forget_private_values(profile.table);
  for (auto& [segment, table] : profile.segments) forget_private_values(table);
}

void mark_private_keys(KeyProfile& keys) {
  for (std::size_t column = 0; column < keys.key.size(); ++column) {
    const bool are_all_private = privacy_of_labels(keys, column) != Privacy::none;
    const ColumnPrivacy privacy{keys.key[column]};
    for (KeyRow& row : keys.rows) {
      if (!row.labels.empty() && (are_all_private || privacy.of(row.labels[column]) != Privacy::none))
        row.is_private = true;
    }
  }
}

bool is_about_persons(const TableProfile& table, const KeyProfile& keys) {
  for (std::size_t column = 0; column < keys.key.size(); ++column) {
    if (ColumnPrivacy{keys.key[column]}.numbers_persons() || privacy_of_labels(keys, column) == Privacy::person)
      return true;
  }
  return std::ranges::any_of(table.columns, [](const ColumnProfile& column) {
    return column.privacy == Privacy::person || ColumnPrivacy{column.name}.is_pay();
  });
}

void rename_private_segments(WatchedNight& night, const Pseudonyms& pseudonyms) {
  for (auto& [segment, table] : std::exchange(night.profile.segments, {}))
    night.profile.segments[pseudonyms.of(segment)] = std::move(table);
  night.amend_topics([&](Topic& topic) { topic.segment = pseudonyms.of(topic.segment); });
}

}  // namespace tidemark
