#include "support/fixtures.hpp"

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/written_time.hpp"
#include "front/cli/run.hpp"

namespace tidemark {

std::string Ran::each(const char* list, const char* key) const {
  Names values;
  for (const Node& one : json[list].list())
    values.push_back(one[key].is_text() ? one[key].text() : strict_json(one[key]));
  return join(values, " ");
}

Sandbox::Sandbox() : before_{std::filesystem::current_path()} {
  ::unsetenv("TIDEMARK_REPO");
  std::filesystem::current_path(folder_.path());
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::current_path(before_, ignored);
}

void write(const std::string& path, const std::string& content) {
  std::filesystem::create_directories(beside(path, "."));
  std::ofstream{path, std::ios::binary} << content;
}

Ran cli(Names words) {
  words.insert(words.end(), {"--format", "json"});
  const Printed printed = run(words);
  return {printed.code, parse_json(printed.out), printed.out + printed.err};
}

Ran must(const Names& words) {
  Ran ran = cli(words);
  CAPTURE(ran.said);
  REQUIRE(ran.code == 0);
  return ran;
}

void record_days(const std::string& metric, int first_day, const std::vector<double>& values, const Names& more) {
  std::string file = "time,value\n";
  for (const double value : values) file += date(first_day++) + "," + exact_number(value) + "\n";
  write("past.csv", file);
  Names words{"record", "past.csv", "--metric", metric};
  words.insert(words.end(), more.begin(), more.end());
  must(words);
}

std::string project_file(const std::string& path) { return TIDEMARK_ROOT "/" + path; }

Node::List recorded_cases(const std::string& path) {
  Node::List cases;
  for (const std::string& line : split(trim(read_file(project_file("tests/recorded/" + path), 10)), '\n')) {
    if (Node one = parse_json(line); one["quirk"].is_null()) cases.push_back(std::move(one));
  }
  return cases;
}

Timestamp at(const std::string& text) { return parse_given_time(text, {}, {}, {}).from; }
Timestamp day(int number) { return at("2025-03-03") + number * k_day; }
std::string date(int number) { return Zone{}.brief(day(number)); }

std::vector<Point> daily(const std::vector<double>& values) {
  std::vector<Point> points;
  points.reserve(values.size());
  for (const double value : values) points.push_back({day(static_cast<int>(points.size())), value});
  return points;
}

bool near(double got, double expected, double slack) {
  return got == expected || std::abs(got - expected) <= std::max(slack, 1e-9 * std::abs(expected));
}

}  // namespace tidemark
