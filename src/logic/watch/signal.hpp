#pragma once

#include <array>
#include <functional>
#include <optional>

#include "base/message.hpp"
#include "logic/model/aspect.hpp"
#include "logic/model/bounds.hpp"
#include "logic/model/reason.hpp"
#include "logic/watch/profile.hpp"
#include "logic/watch/surprise.hpp"

namespace tidemark {

/// Each has its own part of the budget, so that thousands of keys do not blind the watch to the row count.
enum class Family { table, columns, parts };

// The names of the signals whose series are not simply a column's.
constexpr const char* k_key_rows = "key_rows";
constexpr const char* k_key_value = "key_value";
constexpr const char* k_missing_keys = "missing_keys";

/// One thing that a watch found odd.
struct Signal {
  std::string name{};  ///< Such as `completeness`.
  Topic topic{};
  Names columns{};  ///< As the table spells them. With the name, they make its metric.
  Names key_labels{};
  Family family = Family::columns;
  Trait trait = Trait::content;
  Aspect aspect = Aspect::values;
  double score = 0;
  std::optional<Status> status{};  ///< Unless a rule has set it, the budget does.
  Reason reason = Reason::unexpected;
  double value = k_no_value;
  double lower = -k_infinity;  ///< Of what is usual.
  double upper = k_infinity;
  Message message{};
  std::vector<Point> past{};
  bool may_be_accepted = true;  ///< A baseline would make it usual.
};

/// A signal's readings, with how to put one into words.
struct Trace {
  std::vector<Reading> past{};
  Reading tonight{};
  std::function<std::string(double)> words{};
  bool names_weekday = false;  ///< In its message, where the forecast goes by weekdays.
};

[[nodiscard]] std::string percent(double share);
/// "45 to 55", or one value if those read the same.
[[nodiscard]] std::string usual_range(const Signal& signal, const Trace& trace);

/// Counts all of a night's tests, and keeps those that might be out.
class SignalSheet {
 public:
  using Words = std::function<Message(const Signal&, const std::string& value, const std::string& usual)>;

  /// `signal` has its name, topic, columns and family. `words` are asked for only if it is kept.
  void add(Signal signal, const Trace& trace, const Surprise& surprise, const Words& words);
  /// For what a rule decides, without odds.
  void add_decided(Signal signal, Status status, Message message);

  [[nodiscard]] std::size_t tests() const;
  /// Those that are out, the worst first. `budget` is the chance of a false failure that all the tests may have
  /// together.
  [[nodiscard]] std::vector<Signal> weigh(double budget) &&;

 private:
  std::array<std::size_t, 3> tests_{};  // By family.
  std::vector<Signal> kept_;
};

}  // namespace tidemark
