#include "support/process.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/files.hpp"
#include "base/time.hpp"

namespace tidemark {

Process::Process(const Names& words, const std::function<void()>& prepare) {
  static int count = 0;
  log_ = canonical_path("process-" + std::to_string(++count) + ".log");
  std::vector<const char*> arguments{TIDEMARK_PROGRAM};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  const Descriptor log{::open(log_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)};
  id_ = ::fork();
  if (id_ < 0) throw_system_error(TIDEMARK_PROGRAM, "start");
  if (id_ > 0) return;
  ::dup2(log.number(), STDOUT_FILENO);
  ::dup2(log.number(), STDERR_FILENO);
  std::signal(SIGINT, SIG_DFL);  // A shell ignores it for what it starts in the background.
  if (prepare) prepare();
  ::execv(arguments[0], const_cast<char* const*>(arguments.data()));
  ::_exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) const {
  if (code_ < 0) ::kill(id_, number);
}

int Process::wait() {
  int status = 0;
  if (code_ < 0 && ::waitpid(id_, &status, 0) == id_)
    code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return code_;
}

std::string Process::said() const { return read_file(log_, 64); }

double Process::peak_megabytes() const {
  const std::string status = read_file("/proc/" + std::to_string(id_) + "/status", 1);
  return contains(status, "VmHWM:") ? std::stod(status.substr(status.find("VmHWM:") + 6)) / 1024 : 0;
}

void set_limit(int resource, rlim_t most) {
  const rlimit limit{most, most};
  ::setrlimit(resource, &limit);
}

void as_plain_user() {
  ::prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
  ::prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH);
}

bool eventually(const std::function<bool()>& holds) {
  for (const Timestamp start = clock_now(); !holds(); std::this_thread::sleep_for(Millis{10})) {
    if (clock_now() - start > std::chrono::minutes{1}) return false;
  }
  return true;
}

}  // namespace tidemark
