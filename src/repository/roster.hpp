#pragma once

#include "repository/records.hpp"

namespace tidemark {

/// Of a run: the checks that a suite had when it last ran. A change of it is what makes a run look for rows to adopt
/// and alarms to close, so that other runs need not.
struct Roster {
  static constexpr const char* k_kind = "roster";
  struct Entry {
    std::string key{};
    std::string name{};
    std::string metric{};  ///< Its key.
    Names by{};
    std::string file{};  ///< As Ledger::stored_path gives it. Suites of one name may share a repository.

    bool operator==(const Entry&) const = default;
  };

  std::string suite{};
  std::vector<Entry> checks{};            ///< Ordered by key.
  std::vector<Names> earlier_segments{};  ///< The `by` of checks that have changed, until it is swept.
  bool swept = false;                     ///< No alarm is open for a check that is not listed.

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static Roster decode(const Record& record);
};

}  // namespace tidemark
