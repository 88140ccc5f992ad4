#pragma once

#include <string>
#include <vector>

#include "base/setting.hpp"

namespace tidemark {

enum class PayloadFormat { json, skywalking, slack, teams };

/// A webhook. Its URL and headers are secrets: only `name` may be shown or stored.
struct Target {
  std::string name;
  PayloadFormat format;
  std::string url;
  Names headers{};  ///< As `Name: value`.
  Millis timeout = std::chrono::seconds{10};
  std::size_t retries = 2;
};

/// Reads a suite's `notify`: a URL, a mapping, or a list of either. Throws UsageError.
[[nodiscard]] std::vector<Target> parse_targets(const Setting& setting);
/// Empty if it is not given. Throws UsageError.
[[nodiscard]] std::string parse_report_url(const Setting& setting);

/// Their names, in order, which need no secret to be set. One without its own is called by its format: json, json 2.
[[nodiscard]] Names target_names(const Node& targets);

}  // namespace tidemark
