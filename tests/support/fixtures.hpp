#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "logic/model/bounds.hpp"
#include "support/catch.hpp"

template <>
struct Catch::StringMaker<tidemark::Node> {
  static std::string convert(const tidemark::Node& node) { return tidemark::stored_json(node); }
};

namespace tidemark {

/// What a command printed.
struct Ran {
  int code = 0;
  Node json;
  std::string said;  ///< Both streams.

  [[nodiscard]] const Node& item(const char* list, std::size_t index = 0) const { return json[list].list().at(index); }
  /// One key of each item in a list, joined by spaces.
  [[nodiscard]] std::string each(const char* list, const char* key) const;
};

/// An empty working folder for the length of a test.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

 private:
  ScratchFolder folder_;
  std::string before_;
};

void write(const std::string& path, const std::string& content);
/// Runs a command in this process, with --format json.
Ran cli(Names words);
/// The same for a step that only prepares a test, and must succeed.
Ran must(const Names& words);
/// Stores one value of a metric for each day from `first_day` on.
void record_days(const std::string& metric, int first_day, const std::vector<double>& values, const Names& more = {});

[[nodiscard]] std::string project_file(const std::string& path);
/// The cases of a file under tests/recorded, but for quirks.
[[nodiscard]] Node::List recorded_cases(const std::string& path);

[[nodiscard]] Timestamp at(const std::string& text);
/// Day 0 is Monday, 2025-03-03.
[[nodiscard]] Timestamp day(int number);
[[nodiscard]] std::string date(int number);
[[nodiscard]] std::vector<Point> daily(const std::vector<double>& values);
[[nodiscard]] bool near(double got, double expected, double slack = 1e-12);

}  // namespace tidemark

#define CHECK_REFUSES(expression, Type, part)                                                                    \
  CHECK_THROWS_MATCHES(                                                                                          \
      expression, Type,                                                                                          \
      Catch::Matchers::Predicate<Type>([](const Type& error) { return tidemark::contains(error.what(), part); }, \
                                       std::string{"says "} + (part)))

#define CHECK_SAYS(text, part)                             \
  do {                                                     \
    const std::string output_text{std::string_view{text}}; \
    CAPTURE(output_text);                                  \
    CHECK(tidemark::contains(output_text, part));          \
  } while (false)
