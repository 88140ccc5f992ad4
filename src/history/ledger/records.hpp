#pragma once

#include <map>
#include <optional>

#include "base/node.hpp"
#include "history/store/store.hpp"
#include "logic/rule/window.hpp"

namespace tidemark {

// A type for each kind of Record. `k_kind`, and what `encode` writes, are part of the stored format.
// "Of a run" means on the series that has the suite's tags and no metric.

/// The name of a record that belongs to one thing of a suite: a check, a webhook or a file.
[[nodiscard]] std::string record_name(const std::string& suite, const std::string& own);
[[nodiscard]] inline std::string record_name(const CheckId& check) { return record_name(check.suite, check.key); }
[[nodiscard]] std::pair<std::string, std::string> split_record_name(std::string_view name);

enum class MarkKind {
  exclude,   ///< The point is kept out of later checks' history.
  baseline,  ///< SeriesThe new normal starts at the point.
  retire,    ///< The series is not judged until it has a newer point.
};
[[nodiscard]] std::string mark_name(MarkKind kind);
[[nodiscard]] std::optional<MarkKind> parse_mark(std::string_view name);

struct Mark {
  static constexpr const char* k_kind = "mark";
  MarkKind kind = MarkKind::exclude;
  Timestamp time{};
  Timestamp through = Timestamp::max();  ///< As Baseline has it.
  std::string incident{};                ///< The id of the one whose acceptance set it.
  std::string by{};
  std::string note{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static Mark decode(const Record& record);
};

/// The suite that measures the series.
struct Owner {
  static constexpr const char* k_kind = "owner";
  std::string suite{};
  Timestamp since{};
  std::string file{};  ///< As Ledger::stored_path gives it. It may be unknown.
  std::string data{};  ///< A digest of which data the suite reads, which tells a namesake from a copy.
  /// The series' schemas up to this time tell neither JSON's nested keys, nor its strings from its numbers.
  std::optional<Timestamp> coarse_through{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static Owner decode(const Record& record);
};

/// The file that the series was recorded from declared it a counter.
struct CounterDeclaration {
  static constexpr const char* k_kind = "counter";

  [[nodiscard]] static Record encode() { return {k_kind}; }
  [[nodiscard]] static CounterDeclaration decode(const Record& /*record*/) { return {}; }
};

/// Of a run: notes such as a commit. The suite is empty for `record`.
struct Labels {
  static constexpr const char* k_kind = "labels";
  std::string suite{};
  Timestamp time{};
  Tags labels{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static Labels decode(const Record& record);
};

/// A check, or one part of its join.
struct CursorId {
  CheckId check{};
  std::string path{};  ///< Such as /1/0, for the first part of the second. Empty for the check itself.

  [[nodiscard]] CursorId part(std::size_t index) const { return {check, path + "/" + std::to_string(index)}; }
  [[nodiscard]] std::string name() const { return record_name(check) + path; }
  [[nodiscard]] static CursorId from_name(const std::string& name);
};

struct WindowCursor {
  Millis step{};
  WindowState state{};
  std::int64_t checked = 0;  ///< The last step that was reported.
};

/// How far a check has judged a series.
struct Progress {
  /// The newest point that it judged. It is not the time of the run, so that a point which arrives late is not missed.
  std::optional<Timestamp> through{};
  std::optional<WindowCursor> window{};

  [[nodiscard]] bool empty() const { return !through && !window; }
  /// Nothing if the window counted in other steps then.
  [[nodiscard]] std::optional<WindowCursor> window_for(Millis step) const {
    return window && window->step == step ? window : std::nullopt;
  }
};

/// A check's progress after the run at this time.
struct Cursor {
  static constexpr const char* k_kind = "cursor";
  CursorId id{};
  Timestamp time{};
  Progress progress{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static Cursor decode(const Record& record);
};

/// Of a run: the same for a pattern over stored points.
struct PatternCursor {
  static constexpr const char* k_kind = Cursor::k_kind;
  CursorId id{};
  Timestamp time{};
  Timestamp until{};
  Timestamp newest{};
  /// For each of the pattern's keys, so that a host whose points arrive late is not passed over.
  std::map<std::string, Timestamp> through{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static PatternCursor decode(const Record& record);
};

/// What an event told of its alarm.
struct Announcement {
  std::string check_name{};
  bool problem = true;
  int step = 1;
  Status check_status = Status::fail;
  double value = k_no_value;
  std::string message{};
};

/// A check's alarm began, went on or ended.
struct AlarmEvent {
  static constexpr const char* k_kind = "event";
  CheckId check{};
  Timestamp time{};
  Announcement latest{};
  /// A re-run after a repair ends an alarm at the very time at which it began. Both happened, so both are kept.
  std::vector<Announcement> earlier{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static AlarmEvent decode(const Record& record);
};

/// Of a run: events that a webhook is still to get.
struct Letter {
  static constexpr const char* k_kind = "outbox";
  std::string suite{};
  std::string target{};
  Timestamp queued{};
  Node::List events{};
  Node::List incidents{};  ///< Those that the events name.
  Timestamp not_before{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static Letter decode(const Record& record);
};

/// Of a run: the mergeable state of one file of a suite's source.
struct FileState {
  static constexpr const char* k_kind = "file";
  std::string suite{};
  std::string path{};
  Node state{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static FileState decode(const Record& record);
};

/// What Deequ wrote, and our model has no place for. Only the JSON format reads it.
constexpr const char* k_deequ_kind = "deequ";

}  // namespace tidemark
