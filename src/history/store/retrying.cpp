#include "history/store/retrying.hpp"

#include <algorithm>
#include <random>
#include <thread>

namespace tidemark {

void until_committed(const std::function<void()>& attempt) {
  constexpr Millis k_longest_pause{2000};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{5};
  for (Millis pause{50};; pause = std::min(2 * pause, k_longest_pause)) {
    try {
      return attempt();
    } catch (const Overtaken&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
    }
    // Writers that met once would meet again if they paused alike.
    std::this_thread::sleep_for(Millis{std::random_device{}() % pause.count()});
  }
}

}  // namespace tidemark
