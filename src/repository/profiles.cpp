#include "repository/profiles.hpp"

#include "core/json.hpp"
#include "watch/profile_format.hpp"

namespace tidemark {

Record StoredNight::encode() const { return {k_kind, k_name, night.time, stored_json(night_to_node(night))}; }

StoredNight StoredNight::decode(const Record& record) {
  return {night_from_node(parse_json(record.body), record.time)};
}

Record StoredKeys::encode() const { return {k_kind, k_name, time, stored_json(keys_to_node(keys))}; }

StoredKeys StoredKeys::decode(const Record& record) { return {record.time, keys_from_node(parse_json(record.body))}; }

}  // namespace tidemark
