#pragma once

#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

struct LintedFile {
  std::string path;
  std::string content;  ///< Such as "3 checks".
  std::vector<Error> warnings{};
};

/// Takes suites, patterns and templates. Throws ManyMistakes, with those of all the files.
[[nodiscard]] std::vector<LintedFile> lint(const Names& paths);

}  // namespace tidemark
