#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "base/interrupt.hpp"
#include "front/cli/action.hpp"
#include "front/cli/run.hpp"
#include "front/report/terminal.hpp"

namespace {

bool print(std::FILE* stream, const std::string& text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

bool is_capable_terminal(int descriptor) {
  const char* type = std::getenv("TERM");
  return ::isatty(descriptor) != 0 && (type == nullptr || std::string_view{type} != "dumb");
}

/// Ctrl-C ends the process as it always does, since a transaction that is cut off is never seen. Only temporary
/// copies and remote queries have to go first, and a thread of its own may do what a signal handler may not.
void clean_up_on_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    if (sigaction(number, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread{[signals] {
    int number = 0;
    sigwait(&signals, &number);
    tidemark::OnInterrupt::run_all();
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(number);
  }}.detach();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace

int main(int argc, char** argv) {
  clean_up_on_signals();
  const char* no_colour = std::getenv("NO_COLOR");
  tidemark::Terminal terminal{.colour =
                                  is_capable_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == 0)};
  if (is_capable_terminal(STDERR_FILENO))
    terminal.progress = [](double share) { print(stderr, tidemark::progress_bar(share)); };
  const tidemark::Printed printed = tidemark::run({argv + 1, argv + argc}, terminal);
  print(stderr, printed.err);
  // A reader such as head may leave early, and the verdict stands all the same. A full disk is another matter.
  if (print(stdout, printed.out) || errno == EPIPE) return printed.code;
  std::perror("error: cannot write the output");
  return tidemark::k_exit_error;
}
