#include "harness.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <random>

#include "base/files.hpp"
#include "logic/strategy/robust.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

Cost timed(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return {std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count()};
}

Cost process(Names words) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "errors.log", O_WRONLY | O_CREAT | O_TRUNC, 0666);
  int status = -1;
  rusage usage{};
  Cost cost = timed([&] {
    pid_t child = 0;
    if (posix_spawnp(&child, argv[0], &quiet, nullptr, argv.data(), environ) == 0) wait4(child, &status, 0, &usage);
  });
  posix_spawn_file_actions_destroy(&quiet);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1) throw Error{{words[0]}, read_file("errors.log", 1)};
  // A child's peak starts from this process's own, so below that it is unknown.
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  if (usage.ru_maxrss > own.ru_maxrss) cost.megabytes = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
  return cost;
}

void compare(const std::string& name, const Work& subject, const Work& baseline, int rounds) {
  std::vector<double> ratios;
  std::vector<double> seconds;
  double peak = 0;
  double baseline_peak = 0;
  for (int round = 0; round < rounds; ++round) {
    const Cost theirs = baseline();
    const Cost ours = subject();
    ratios.push_back(ours.seconds / theirs.seconds);
    seconds.push_back(ours.seconds);
    peak = std::max(peak, ours.megabytes);
    baseline_peak = std::max(baseline_peak, theirs.megabytes);
  }
  fmt::print("{:<58} {:5.2f}x  {:8.4f} s{}\n", name, median(ratios), median(seconds),
             (peak > 0 ? fmt::format("  {:.0f} MB", peak) : "") +
                 (baseline_peak > 0 ? fmt::format("  (baseline {:.0f} MB)", baseline_peak) : ""));
  std::fflush(stdout);
}

Cost plain_duckdb(const std::string& sql) { return process({TIDEMARK_PLAIN_DUCKDB, sql}); }

std::vector<Point> noisy_week(std::size_t count, Millis step, unsigned seed) {
  std::mt19937 random{seed};
  std::normal_distribution noise{1.0, 0.05};
  std::vector<Point> points(count);
  for (std::size_t i = 0; i < count; ++i)
    points[i] = {from_millis(1.7e12) + step * static_cast<int>(i),
                 std::round((i % 7 < 5 ? 1000 : 400) * noise(random))};
  return points;
}

}  // namespace tidemark
