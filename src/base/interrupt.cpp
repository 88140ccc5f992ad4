#include "base/interrupt.hpp"

#include <mutex>

namespace tidemark {
namespace {

/// Recursive, since an action that writes a file sets up an action of its own meanwhile.
std::recursive_mutex interrupt_mutex;
std::list<std::function<void()>> interrupt_actions;

}  // namespace

OnInterrupt::OnInterrupt(std::function<void()> action) {
  const std::lock_guard lock{interrupt_mutex};
  entry_ = interrupt_actions.insert(interrupt_actions.begin(), std::move(action));
}

OnInterrupt::~OnInterrupt() {
  const std::lock_guard lock{interrupt_mutex};
  interrupt_actions.erase(entry_);
}

void OnInterrupt::run_all() {
  interrupt_mutex.lock();
  for (const auto& action : interrupt_actions) action();
}

}  // namespace tidemark
