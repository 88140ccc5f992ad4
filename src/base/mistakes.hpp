#pragma once

#include <string>
#include <vector>

#include "base/message.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

/// "suite.yaml:5: unknown key", without the hint.
[[nodiscard]] std::string placed_message(const Error& error);
/// The same, followed by the hint, for where there is room for one text only.
[[nodiscard]] std::string full_message(const Error& error);

// The same words, and the way back, for an error that may quote cells.
[[nodiscard]] Message problem_of(const Error& error);
[[nodiscard]] Message placed_problem(const Error& error);
[[nodiscard]] Message problem_and_hint(const Error& error);
[[nodiscard]] Error error_about_cells(Location where, const Message& problem, std::string hint = {});

/// Several mistakes found in one pass. A handler that knows only UsageError sees the first.
struct ManyMistakes : UsageError {
  explicit ManyMistakes(std::vector<UsageError> found) : UsageError{found.front()}, all{std::move(found)} {}
  std::vector<UsageError> all;
};

/// Lets a reader go on after a mistake, so that the user learns of all of them at once.
class Mistakes {
 public:
  /// Runs `step`, and keeps the UsageError that it throws. True if it threw none.
  template <class Step>
  bool attempt(const Step& step) {
    try {
      step();
      return true;
    } catch (const ManyMistakes& many) {
      found_.insert(found_.end(), many.all.begin(), many.all.end());
    } catch (const UsageError& one) {
      found_.push_back(one);
    }
    return false;
  }
  void add(UsageError mistake) { found_.push_back(std::move(mistake)); }
  [[nodiscard]] const std::vector<UsageError>& found() const { return found_; }
  /// Throws ManyMistakes, if there are any.
  void raise();

 private:
  std::vector<UsageError> found_;
};

}  // namespace tidemark
