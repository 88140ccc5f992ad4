#pragma once

#include <functional>
#include <optional>

#include "data/dataset/dataset.hpp"
#include "measure/profiler/profiler.hpp"

namespace tidemark {

/// The data that a suite is drafted from, as the periods that its nights would read.
class Feed {
 public:
  /// Without a time column, files that have dates in their names are periods, and anything else is one. A folder stands
  /// for its files. Throws Error.
  Feed(Engine& engine, Source source, std::string time_column, Timestamp now);

  /// Its path may have gained `{date}`.
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] bool is_dated() const { return !periods_.empty(); }
  [[nodiscard]] bool has_periods() const { return is_dated() || !time_column_.empty(); }
  [[nodiscard]] const std::string& every() const { return every_; }
  [[nodiscard]] Schedule schedule() const { return {engine_.zone(), parse_duration(every_)}; }
  [[nodiscard]] const Names& notices() const { return notices_; }

  /// The newest periods, oldest first. A file that cannot be read is left out with a notice, unless all are.
  [[nodiscard]] std::vector<WatchedNight> nights(const WatchRule& rule);
  /// Whether no period has a value of the column twice, or lacks one.
  [[nodiscard]] bool is_always_unique(const std::string& column);

 private:
  using Visit = std::function<void(Dataset& data, const ProfileOptions& options)>;
  void find_dates();
  void note_days_without_file();
  void each_dataset(const Visit& visit);
  void note(const std::string& notice);

  Engine& engine_;
  Source source_;
  std::string time_column_;
  Timestamp now_;
  std::string every_ = "1d";
  std::vector<Timestamp> periods_;  // Of dated files.
  std::optional<Dataset> whole_;    // Otherwise. Standard input can be read only once.
  Names notices_;
};

}  // namespace tidemark
