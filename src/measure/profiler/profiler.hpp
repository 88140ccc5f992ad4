#pragma once

#include <functional>
#include <map>
#include <optional>

#include "logic/watch/watch.hpp"
#include "measure/analyzer/slicing.hpp"

namespace tidemark {

struct ProfileOptions {
  std::optional<Slicing> slicing{};
  bool keeps_cells = true;
  Timestamp around{};  ///< Settles dates such as 03/04/2026, which are read as whichever is nearer.
  Names unshown{};     ///< Columns, in lower case, of which no cell is kept in any case.
  /// Those that the watch leaves out, and that still tell one row from another.
  std::vector<const Column*> unwatched{};
  /// Those of the night before the first period. It is called as late as can be, since that night may still be
  /// measured. Without it, no rules are learnt.
  std::function<RuleBook()> rules{};

  [[nodiscard]] bool keeps_cells_of(const Column& column) const {
    return keeps_cells && !is_one_of(lower(column.name), unshown);
  }
};

struct Profiles {
  std::map<Timestamp, Profile> periods{};  ///< Those that have rows. Without a slicing, the one is the epoch.
  Profile of_no_rows{};

  /// For the period after these. `before` are those that these began with.
  [[nodiscard]] const RuleBook& next_rules(const RuleBook& before) const {
    return periods.empty() ? before : periods.rbegin()->second.table.rules;
  }

  [[nodiscard]] const Profile& at(Timestamp period) const {
    const auto found = periods.find(period);
    return found == periods.end() ? of_no_rows : found->second;
  }
};

/// The watch names a column that the table lacks, or one of too many values. Unlike other errors, it ends only the
/// watch.
struct WatchError : Error {
  explicit WatchError(const Error& cause) : Error{cause} {}
};

/// Adds to the data's notices what it leaves out. Throws WatchError, and Error if the data cannot be read.
[[nodiscard]] Profiles take_profiles(Dataset& data, const WatchRule& rule, const ProfileOptions& options);
/// The statements that it would run, where every row is in the sample.
[[nodiscard]] Names explain_profiles(Dataset& data, const WatchRule& rule, const ProfileOptions& options);

}  // namespace tidemark
