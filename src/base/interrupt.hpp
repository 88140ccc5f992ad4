#pragma once

#include <functional>
#include <list>

namespace tidemark {

/// For as long as it lives, `action` is what must still happen if a signal ends the process. It runs on another thread.
class OnInterrupt {
 public:
  explicit OnInterrupt(std::function<void()> action);
  OnInterrupt(const OnInterrupt&) = delete;
  OnInterrupt& operator=(const OnInterrupt&) = delete;
  ~OnInterrupt();

  /// For a process that is about to end. Any thread that then leaves such a scope waits for that end, so that it
  /// reports nothing of what the actions did to it.
  static void run_all();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace tidemark
