#pragma once

#include <functional>

#include "base/time.hpp"

namespace tidemark {

/// Shows how far a job of many steps has got, once it has proved slow, and clears that at its end.
class Pace {
 public:
  /// `show` takes the share done, and may be null.
  Pace(std::function<void(double)> show, std::size_t steps) : show_{std::move(show)}, steps_{steps} {}
  Pace(const Pace&) = delete;
  Pace& operator=(const Pace&) = delete;
  ~Pace() {
    if (is_shown_) show_(1);
  }

  void step() {
    ++done_;
    is_shown_ = show_ && clock_now() - start_ > Millis{700};
    if (is_shown_) show_(static_cast<double>(done_) / static_cast<double>(steps_ + 1));
  }

 private:
  std::function<void(double)> show_;
  std::size_t steps_;
  std::size_t done_ = 0;
  Timestamp start_ = clock_now();
  bool is_shown_ = false;
};

}  // namespace tidemark
