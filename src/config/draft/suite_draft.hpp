#pragma once

#include "base/time.hpp"

#include "base/node.hpp"
#include "base/text.hpp"

namespace tidemark {

/// One of a suite's own keys. Without a key, it is only its comment.
struct SettingDraft {
  std::string key{};
  Node value{};
  std::string comment{};       ///< Stands above it, and may have several lines.
  bool has_variables = false;  ///< Otherwise a `${` in it is kept as text.
};

struct CheckDraft {
  Node keys{};
  std::string comment{};  ///< Opens a group of checks.
  bool has_variables = false;
};

/// A suite that is yet to be written. Whatever makes suites gives one of these.
struct SuiteDraft {
  std::vector<SettingDraft> settings{};
  std::vector<CheckDraft> checks{};
  Names left_out{};  ///< What the suite does not cover, for the user to know.
  std::vector<SettingDraft> per_table{};
};

/// The key by which a suite knows that its history is lost.
[[nodiscard]] SettingDraft since_setting(Timestamp first_night, const Zone& zone);

/// YAML that reads back as the draft has it.
[[nodiscard]] std::string write_suite(const SuiteDraft& draft);

}  // namespace tidemark
