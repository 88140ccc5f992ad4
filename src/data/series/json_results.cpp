#include "data/series/json_results.hpp"

#include <algorithm>
#include <array>

#include "base/json.hpp"
#include "data/series/benchmark_results.hpp"
#include "data/series/prometheus_answer.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_results_limit_mb = 256;

struct ResultFormat {
  const char* name;
  char opening;
  /// Keys that stand early in each such file. They spare a table of millions of rows being parsed as one tree.
  std::array<const char*, 2> early_keys;
  bool (*matches)(const Node& document);
  void (*read)(const Node& document, const ResultSink& sink);
};

constexpr std::array k_result_formats{
    ResultFormat{"Google Benchmark's JSON",
                 '{',
                 {R"("context")", R"("benchmarks")"},
                 is_google_benchmark,
                 read_google_benchmark},
    ResultFormat{"pytest-benchmark's JSON",
                 '{',
                 {R"("machine_info")", R"("benchmarks")"},
                 is_pytest_benchmark,
                 read_pytest_benchmark},
    ResultFormat{"hyperfine's JSON", '{', {R"("results")", R"("command")"}, is_hyperfine, read_hyperfine},
    ResultFormat{"JMH's JSON", '[', {R"("benchmark")", R"("primaryMetric")"}, is_jmh, read_jmh},
    ResultFormat{"an answer of Prometheus",
                 '{',
                 {R"("status")", R"("resultType")"},
                 is_prometheus_answer,
                 read_prometheus_answer},
    ResultFormat{"an answer of Prometheus",
                 '{',
                 {R"("status")", R"("errorType")"},
                 is_prometheus_answer,
                 read_prometheus_answer},
};

bool may_be(const ResultFormat& format, std::string_view head) {
  return head.starts_with(format.opening) &&
         std::ranges::all_of(format.early_keys, [&](const char* key) { return contains(head, key); });
}

bool is_json_lines(std::string_view head) {
  const std::size_t end = head.find('\n');
  return end != std::string_view::npos && trim(head.substr(0, end)).ends_with('}') &&
         trim(head.substr(end)).starts_with('{');
}

}  // namespace

bool read_json_results(const PlainFile& file, const TakeSample& take, Names& notices) {
  const std::string_view head = trim(file.head);
  if (is_json_lines(head)) return false;
  if (std::ranges::none_of(k_result_formats, [&](const ResultFormat& format) { return may_be(format, head); }))
    return false;
  std::string text = read_file(file.path, k_results_limit_mb);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  const Node document = parse_json(text, file.name);
  for (const ResultFormat& format : k_result_formats) {
    if (!format.matches(document)) continue;
    try {
      format.read(document, {take, [&](const std::string& notice) { notices.push_back(file.name + ": " + notice); }});
    } catch (const Error& problem) {
      throw Error{
          {file.name, problem.where.line}, std::string{"as "} + format.name + ": " + problem.what(), problem.hint};
    }
    return true;
  }
  return false;
}

}  // namespace tidemark
