#pragma once

#include "night/run/alarms.hpp"
#include "night/run/run.hpp"
#include "night/run/watch_report.hpp"

namespace tidemark {

/// What sets the forms of check apart once they are measured, so that the stages of a run treat all alike. A rule has a
/// result for each of its metric's series on every night, and a watch one for each signal that is out.
class CheckForm {
 public:
  virtual ~CheckForm() = default;

  /// The stored series on which it may have verdicts.
  [[nodiscard]] virtual std::vector<Series> series(const CheckContext& context) const = 0;
  /// Takes back what it has said of series that it has no finding for now, and ends their alarms. It comes before the
  /// night is saved.
  virtual void withdraw(const CheckContext& context, const CheckOutcome& outcome, Ledger& ledger,
                        Alarms& alarms) const = 0;
  /// Judges the stored nights in `range` as the check's present keys and marks would.
  [[nodiscard]] virtual CheckOutcome replay(const CheckContext& context, TimeRange range) const = 0;
  /// Its table of columns and nights, by the stored verdicts or else by a replay. Nothing if it has none.
  [[nodiscard]] virtual std::optional<WatchReport> grid(const CheckContext& context, TimeRange range,
                                                        const CheckOutcome* replayed) const = 0;
};

[[nodiscard]] const CheckForm& form_of(const Check& check);

/// Nothing if the check has not judged the series at the context's time.
[[nodiscard]] std::optional<StoredVerdict> verdict_tonight(const CheckContext& context, const Series& series);

}  // namespace tidemark
