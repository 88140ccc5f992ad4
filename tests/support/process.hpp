#pragma once

#include <sys/resource.h>

#include <functional>

#include "base/text.hpp"

namespace tidemark {

/// The built program, running in the working folder.
class Process {
 public:
  /// `prepare` runs in the new process, before the program does.
  explicit Process(const Names& words, const std::function<void()>& prepare = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  /// As a shell has it: the exit code, or 128 and the signal.
  int wait();
  /// Both streams, once it has ended.
  [[nodiscard]] std::string said() const;
  /// So far; 0 once it has ended. What wait4 tells would include the memory of the tests, which it began with.
  [[nodiscard]] double peak_megabytes() const;

 private:
  std::string log_;
  int id_ = 0;
  int code_ = -1;
};

/// For `prepare`.
void set_limit(int resource, rlim_t most);
/// Likewise. Even root then has to respect a read-only file.
void as_plain_user();

/// Polls for up to a minute. False if `holds` never did.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

}  // namespace tidemark
