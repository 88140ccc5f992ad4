#pragma once

#include <optional>

#include "history/ledger/ledger.hpp"
#include "history/ledger/records.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {

/// Of a run: the checks that a suite had when it last ran. A change of it is what makes a run look for rows to adopt
/// and alarms to end, so that other runs need not.
struct Roster {
  static constexpr const char* k_kind = "roster";
  struct Entry {
    std::string key{};
    std::string base_key{};  ///< Before any tie was broken.
    std::string name{};
    std::string metric{};  ///< Its key. Empty for a check that has series of many metrics.
    Names by{};
    std::string file{};  ///< As Ledger::stored_path gives it. Several files of one suite name may share a repository.
    std::string owner{};
    std::string scope{};  ///< Of a watch: a digest of what it looks at, by which it is known when its name changes.

    bool operator==(const Entry&) const = default;
  };

  std::string suite{};
  std::vector<Entry> checks{};  ///< Ordered by key.
  std::vector<Entry> gone{};    ///< Checks whose alarms are yet to be ended.
  /// The time of the suite's first run with a roster, for as long as alarms from before it may belong to no check.
  std::optional<Timestamp> begun{};
  /// For the key of each watch that the suite has had, the metric of the series that holds its profiles.
  Tags watches{};
  std::string zone = "UTC";  ///< That in which its stored periods begin.
  std::string source{};      ///< Of a file of rules: what the data was called that it first ran on.
  Names former_tables{};     ///< Of one of many tables: its names before the renames that were accepted.

  bool operator==(const Roster&) const = default;

  [[nodiscard]] const Entry* find(const std::string& key) const;
  /// The metric of the watch's series among those with these tags. A watch that has none is given one.
  const std::string& place_watch(const std::string& key, const std::string& name, const Ledger& ledger,
                                 const Tags& tags);
  [[nodiscard]] Record encode() const;
  [[nodiscard]] static Roster decode(const Record& record);
};

}  // namespace tidemark
