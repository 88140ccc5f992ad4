#include "base/side_by_side.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

namespace tidemark {

void side_by_side(std::size_t items, std::size_t workers,
                  const std::function<void(std::size_t item, std::size_t worker)>& work) {
  thread_local bool is_among_others = false;
  workers = is_among_others ? 1 : std::min(workers, items);
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(items);
  const auto take_items = [&](std::size_t worker) {
    const bool was_among_others = std::exchange(is_among_others, is_among_others || workers > 1);
    for (std::size_t item = next++; item < items; item = next++) {
      try {
        work(item, worker);
      } catch (...) {
        failures[item] = std::current_exception();
        next = items;
      }
    }
    is_among_others = was_among_others;
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t worker = 1; worker < workers; ++worker) threads.emplace_back(take_items, worker);
    take_items(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace tidemark
