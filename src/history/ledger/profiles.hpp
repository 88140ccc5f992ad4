#pragma once

#include "history/store/store.hpp"
#include "logic/model/pseudonyms.hpp"
#include "logic/watch/profile.hpp"

namespace tidemark {

// What a watch keeps on its own series. Each has a point at its time, by which the nights are found.

constexpr const char* k_profile_kind = "profile";

struct StoredNight {
  static constexpr const char* k_kind = k_profile_kind;
  static constexpr const char* k_name = "table";
  WatchedNight night{};   ///< Without its keys.
  bool is_sealed = true;  ///< Its digests are keyed.

  /// Without the cells that must not be stored.
  [[nodiscard]] static StoredNight sealing(const WatchedNight& night, const DigestKey& key);
  /// As it is judged.
  [[nodiscard]] WatchedNight opened(const Pseudonyms& pseudonyms) &&;

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static StoredNight decode(const Record& record);
};

struct StoredKeys {
  static constexpr const char* k_kind = k_profile_kind;
  static constexpr const char* k_name = "keys";
  Timestamp time{};
  KeyProfile keys{};
  bool is_sealed = true;

  [[nodiscard]] static StoredKeys sealing(Timestamp time, KeyProfile keys, const DigestKey& key);
  [[nodiscard]] KeyProfile opened(const DigestKey& key) &&;

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static StoredKeys decode(const Record& record);
};

}  // namespace tidemark
