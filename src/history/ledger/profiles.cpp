#include "history/ledger/profiles.hpp"

#include <cmath>
#include <random>
#include <utility>

#include "base/json.hpp"
#include "logic/watch/private_cells.hpp"
#include "logic/watch/profile_format.hpp"

namespace tidemark {

namespace {

/// A small cohort's digest would tell of its cells. Doing this twice undoes it.
void mask_cohorts(Profile& profile, const DigestKey& key) {
  if (!profile.look_back) return;
  std::mt19937_64 masks{key.seal(static_cast<std::uint32_t>(std::fmod(profile.table.fingerprint, UINT32_MAX)))};
  for (Cohort& cohort : profile.look_back->cohorts) {
    for (CellDigest& cells : cohort.digests) cells ^= masks() % k_digest_modulus;
  }
}

/// Replaces each digest that stands for a cell.
template <class Change>
void change_digests(WatchedNight& night, const Change& change) {
  const auto change_table = [&](TableProfile& table) {
    for (ColumnProfile& column : table.columns) {
      column.content = change(column.content);
      for (Frequent& value : column.values) value.id = value.text ? value.id : change(value.id);
    }
  };
  change_table(night.profile.table);
  for (RuleTally& tally : night.profile.table.rules) {
    for (KnownValue& known : tally.rule.values) known.id = known.text ? known.id : change(known.id);
  }
  for (auto& [segment, table] : night.profile.segments) change_table(table);
  night.amend_topics([&](Topic& topic) {
    if (topic.key) topic.key = change(*topic.key);
  });
}

}  // namespace

StoredNight StoredNight::sealing(const WatchedNight& night, const DigestKey& key) {
  const Profile& profile = night.profile;
  StoredNight stored{{night.time,
                      {profile.table, profile.unwatched, profile.columns_are_implied, profile.segments, std::nullopt,
                       profile.look_back, profile.breaches, profile.ripeness},
                      night.faults,
                      night.changes}};
  forget_private_cells(stored.night.profile);
  change_digests(stored.night, [&](TextId id) { return key.seal(id); });
  mask_cohorts(stored.night.profile, key);
  return stored;
}

WatchedNight StoredNight::opened(const Pseudonyms& pseudonyms) && {
  if (is_sealed) {
    change_digests(night, [&](TextId id) { return pseudonyms.key().unseal(id); });
    mask_cohorts(night.profile, pseudonyms.key());
  } else {
    forget_private_cells(night.profile);
    rename_private_segments(night, pseudonyms);
  }
  return std::move(night);
}

Record StoredNight::encode() const {
  Node body = night_to_node(night);
  if (is_sealed) body.entry("sealed") = true;
  return {k_kind, k_name, night.time, stored_json(body)};
}

StoredNight StoredNight::decode(const Record& record) {
  const Node body = parse_json(record.body);
  return {night_from_node(body, record.time), body["sealed"] == true};
}

StoredKeys StoredKeys::sealing(Timestamp time, KeyProfile keys, const DigestKey& key) {
  for (KeyRow& row : keys.rows) {
    if (row.is_private) row.labels.clear();
    if (row.labels.empty()) row.id = key.seal(row.id);
  }
  return {time, std::move(keys)};
}

KeyProfile StoredKeys::opened(const DigestKey& key) && {
  if (!is_sealed) mark_private_keys(keys);
  for (KeyRow& row : keys.rows) {
    if (is_sealed && row.labels.empty()) row.id = key.unseal(row.id);
  }
  return std::move(keys);
}

Record StoredKeys::encode() const {
  return {k_kind, k_name, time,
          stored_json(is_sealed ? Node::Map{{"sealed", keys_to_node(keys)}} : keys_to_node(keys))};
}

StoredKeys StoredKeys::decode(const Record& record) {
  const Node body = parse_json(record.body);
  return {record.time, keys_from_node(body.is_map() ? body["sealed"] : body), body.is_map()};
}

}  // namespace tidemark
