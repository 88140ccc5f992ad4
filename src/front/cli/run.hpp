#pragma once

#include <functional>
#include <string>

#include "base/text.hpp"

namespace tidemark {

struct Terminal {
  bool colour = false;
  std::function<void(double)> progress{};
};

struct Printed {
  int code = 0;
  std::string out{};
  std::string err{};
};

/// Runs a command line, without the program's name, and writes the files of --report. It never throws.
[[nodiscard]] Printed run(const Names& words, const Terminal& terminal = {});

}  // namespace tidemark
