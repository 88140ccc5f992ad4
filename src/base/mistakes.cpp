#include "base/mistakes.hpp"
#include "base/address.hpp"
#include "base/secrets.hpp"

#include <algorithm>
#include <tuple>

namespace tidemark {

Message problem_of(const Error& error) {
  const std::string said = redacted(error.what());
  return error.without_cells.empty() ? Message{said} : Message::quoting(said, redacted(error.without_cells));
}

Message placed_problem(const Error& error) {
  if (error.where.file.empty()) return problem_of(error);
  const std::string line = error.where.line > 0 ? ":" + std::to_string(error.where.line) : "";
  return without_secrets(error.where.file) + line + ": " + problem_of(error);
}

Message problem_and_hint(const Error& error) {
  return placed_problem(error) + (error.hint.empty() ? "" : "; " + error.hint);
}

Error error_about_cells(Location where, const Message& problem, std::string hint) {
  Error error{std::move(where), problem.text(), std::move(hint)};
  if (problem.kept() != problem.text()) error.without_cells = problem.kept();
  return error;
}

std::string placed_message(const Error& error) { return placed_problem(error).text(); }

std::string full_message(const Error& error) { return problem_and_hint(error).text(); }

void Mistakes::raise() {
  if (found_.empty()) return;
  std::ranges::stable_sort(found_, {}, [](const Error& error) { return std::tie(error.where.file, error.where.line); });
  throw ManyMistakes{found_};
}

}  // namespace tidemark
