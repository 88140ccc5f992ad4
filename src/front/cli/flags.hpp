#pragma once

#include <functional>
#include <optional>

#include "front/app/context.hpp"

namespace tidemark {

/// What help, completions and the man page's test know of a flag.
struct FlagInfo {
  std::string name;
  std::string value_name;  ///< Empty for a flag that takes no value.
  std::string help;
  bool repeats = false;
  bool may_be_empty = false;
  std::string topic = "Options";  ///< The heading under which --help lists it.
};

/// A flag, bound to a member of a command's options.
struct Flag {
  FlagInfo info;
  /// Gets the values, if the flag was given. Throws UsageError.
  std::function<void(const Names& values)> take;
};

using Flags = std::vector<Flag>;
[[nodiscard]] Flags operator+(Flags flags, const Flags& more);

[[nodiscard]] Flags under_topic(const std::string& topic, Flags flags);

// The member's type decides how a flag is read, and whether it repeats.

[[nodiscard]] Flag flag(std::string name, std::string help, bool& member, bool when_given = true);
[[nodiscard]] Flag flag(std::string name, std::string value_name, std::string help, std::string& member);
[[nodiscard]] Flag flag(std::string name, std::string value_name, std::string help, Names& member);
[[nodiscard]] Flag flag(std::string name, std::string help, Tags& member);
[[nodiscard]] Flag flag(std::string name, std::string help, std::optional<std::size_t>& member);
/// For any other type. `read` takes the one value.
[[nodiscard]] Flag parsed_flag(std::string name, std::string value_name, std::string help,
                               std::function<void(const Setting&)> read);

// The flags that several commands share.

[[nodiscard]] Flag repo_flag(std::string& member);
[[nodiscard]] Flag suite_flag(std::string& member);
[[nodiscard]] Flag zone_flag(std::string& member);
[[nodiscard]] Flag added_tags_flag(Tags& member);
[[nodiscard]] Flag wanted_tags_flag(Tags& member);
[[nodiscard]] Flag metrics_flag(Names& member);
[[nodiscard]] Flag labels_flag(Tags& member);
[[nodiscard]] Flag references_flag(Tags& member);
[[nodiscard]] Flag dry_run_flag(bool& member);
[[nodiscard]] Flag explain_flag(bool& member);
[[nodiscard]] Flags range_flags(RangeOptions& options);
/// --repo, --suite and --timezone.
[[nodiscard]] Flags repository_flags(RepositoryOptions& options);

enum class RowPicking { offered, not_offered };  ///< --table, --query and --compute.
[[nodiscard]] Flags data_flags(DataOptions& options, RowPicking picking = RowPicking::offered);

[[nodiscard]] inline Flag by_flag(std::string& member) {
  return flag("--by", "NAME", "Who says so (default: your user name)", member);
}

}  // namespace tidemark
