#pragma once

#include <array>
#include <set>
#include <span>

#include "logic/watch/profile.hpp"
#include "logic/watch/schedule.hpp"

namespace tidemark {

struct DatedNight;

/// How a period's rows go on changing after it, and so what a night that was measured late says of a fresh one.
class Ripening {
 public:
  Ripening() = default;
  /// `earlier` are oldest first. While they are few, what `tonight` has found counts too.
  Ripening(std::span<const DatedNight> earlier, const DatedNight& tonight);

  /// Whether nothing is known yet, though some of the nights were measured later or sooner than tonight.
  [[nodiscard]] bool is_in_doubt() const { return is_in_doubt_; }
  /// Whether the night's cells of that column had more or less time to change than tonight's.
  [[nodiscard]] bool has_other_cells(const Profile& night, const std::string& column) const {
    return night.ripeness != ripeness_ && columns_.contains(column);
  }
  /// Whether it has late rows that tonight lacks, or the other way round. They may well be unlike the others.
  [[nodiscard]] bool has_other_rows(const Profile& night) const;
  /// What its rows are multiplied by to be as many as it would have had, measured as soon as tonight.
  [[nodiscard]] double scale_of(const Profile& night) const;

 private:
  int ripeness_ = 0;
  bool is_in_doubt_ = false;
  std::set<std::string> columns_;                 // In lower case.
  std::array<double, k_single_periods> gains_{};  // By age: as a share of the rows that a period has then.
};

}  // namespace tidemark
