#include <filesystem>

#include "support/fixtures.hpp"
#include "support/process.hpp"

namespace tidemark {
namespace {

std::string repeated(const std::string& piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

void cap_memory_and_time() {
#ifndef __SANITIZE_ADDRESS__  // It reserves terabytes, and takes many times as long.
  set_limit(RLIMIT_DATA, 1U << 30U);
  set_limit(RLIMIT_CPU, 20);
#endif
}

TEST_CASE("input past a limit is refused within 1 GB and 20 seconds", "[cli][slow]") {
  const Sandbox sandbox;
  struct Case {
    std::string command;
    std::string file;
    std::function<std::string()> content;
    std::uintmax_t size;  // Sparse, where it is given.
    std::string message;
  };
  const auto aliases = [] {
    std::string text = "a0: &a0 [x]\n";
    for (int i = 1; i < 25; ++i)
      text +=
          replace_all("a#: &a# [", "#", std::to_string(i)) + repeated("*a" + std::to_string(i - 1) + ",", 9) + "]\n";
    return text;
  };
  const auto many_series = [] {
    std::string text = "time,value,id\n";
    for (int i = 0; i < 1'000'100; ++i) text += "2026-03-09,1,k" + std::to_string(i) + "\n";
    return text;
  };
  const std::vector<Case> cases{
      {"lint", "s.yaml", [] { return "a"; }, 1ULL << 36U, "limit of 4 MB"},
      {"lint", "s.yaml", [] { return repeated("[", 4'000'000); }, 0, "nested"},
      {"lint", "s.yaml", [] { return repeated("{a: ", 40) + repeated("}", 40); }, 0, "more than 32 levels"},
      {"lint", "s.yaml", [] { return "[" + repeated("1,", 2'000'000) + "]"; }, 0, "more than 500,000 values"},
      {"lint", "s.yaml", aliases, 0, "more than 500,000 values"},
      {"lint", "t.xml",
       [] {
         return "<dataset><field name='a' class='int'>" + repeated("<otherwise>", 100'000) +
                repeated("</otherwise>", 100'000) + "</field></dataset>";
       },
       0, "limit of 20"},
      {"record --metric m", "d.csv", [] { return "time,value\n"; }, 1ULL << 36U, "limit of 1024 MB"},
      {"record --metric m", "d.csv", many_series, 0, "limit of 1,000,000 series"},
      {"record --metric m", "d.jsonl",
       [] {
         return R"({"time": "2026-03-09", "value": 1, "tags": )" + repeated(R"({"a":)", 200'000) + "1" +
                repeated("}", 200'001);
       },
       0, "more than 64 levels"},
      {"repo check", "r.json", [] { return "["; }, 1ULL << 36U, "limit of 512 MB"},
      {"repo check", "r.json", [] { return repeated("[", 1'000'000); }, 0, "more than 64 levels"},
      {"repo check", "r.json", [] { return "[" + repeated(repeated("0,", 1000), 26'000) + "0]"; }, 0,
       "limit of 25,000,000 values"},
  };
  for (const Case& one : cases) {
    write(one.file, one.content());
    if (one.size > 0) std::filesystem::resize_file(one.file, one.size);
    Process process{split(one.command + " " + one.file, ' '), cap_memory_and_time};
    CHECK(process.wait() == (one.command == "lint" ? 2 : 3));
    CHECK_SAYS(process.said(), one.message);
  }
  CHECK_FALSE(file_exists("tidemark.db"));
}

}  // namespace
}  // namespace tidemark
