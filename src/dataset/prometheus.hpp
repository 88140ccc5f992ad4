#pragma once

#include <functional>
#include <optional>
#include <string>

#include "source/plain_file.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

struct PrometheusSample {
  std::string name;
  Tags labels;
  double value = 0;
  std::optional<Timestamp> time;
};

/// Whether the file is in Prometheus's text exposition format.
[[nodiscard]] bool is_prometheus(const PlainFile& file);
/// Throws Error, with the line, for anything but comments and samples.
void read_prometheus(const PlainFile& file, const std::function<void(const PrometheusSample&)>& take);

}  // namespace tidemark
