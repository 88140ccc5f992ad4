#pragma once

#include <string>

namespace tidemark {

/// A suite, as the writer of measured points.
struct Claimant {
  std::string suite{};
  std::string file{};            ///< From where the program runs.
  std::string data{};            ///< A digest of which data the suite reads.
  bool has_many_tables = false;  ///< Each has its name as the tag dataset, so the suite cannot set that.
  bool is_nameless = false;      ///< It came on standard input with no name, so only its data tells it from another.
};

}  // namespace tidemark
