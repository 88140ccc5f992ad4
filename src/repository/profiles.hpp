#pragma once

#include "repository/store.hpp"
#include "watch/profile.hpp"

namespace tidemark {

// What a watch keeps on its own series. Each has a point at its time, by which the nights are found.

constexpr const char* k_profile_kind = "profile";

struct StoredNight {
  static constexpr const char* k_kind = k_profile_kind;
  static constexpr const char* k_name = "table";
  WatchedNight night{};  ///< Without its keys.

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static StoredNight decode(const Record& record);
};

struct StoredKeys {
  static constexpr const char* k_kind = k_profile_kind;
  static constexpr const char* k_name = "keys";
  Timestamp time{};
  KeyProfile keys{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static StoredKeys decode(const Record& record);
};

}  // namespace tidemark
