#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "logic/watch/text_id.hpp"

namespace tidemark {

// What one night saw of the earlier periods of its table. An age counts periods back from that night, whose own is 0.

constexpr int k_any_age = std::numeric_limits<int>::max();
/// So many periods are a cohort each. Rows are taken to be ripe after them.
constexpr int k_single_periods = 14;

/// The sum, over a cohort's rows, of these bits of a hash of the row's identity and its cell. They are four small
/// counters, which a changed cell moves by chance. How far they have moved tells about how many cells have changed.
using CellDigest = std::uint64_t;
constexpr CellDigest k_digest_lanes = 0x003003003003;
constexpr CellDigest k_digest_modulus = CellDigest{1} << 48U;

/// The rows whose time lies in some periods.
struct Cohort {
  int youngest = 0;
  int oldest = 0;
  double rows = 0;
  std::vector<CellDigest> digests{};  ///< By column. None without rows.
};

struct DigestedColumn {
  std::string name{};
  TextId method = 0;  ///< Stands for the engine, the types and the identity. Digests of two methods cannot be compared.
};

struct LookBack {
  std::string time_column{};
  std::vector<DigestedColumn> columns{};
  std::vector<Cohort> cohorts{};  ///< The youngest first, without gaps.
  int oldest_age = 0;             ///< Of any of their rows.
  double later_rows = 0;          ///< Those of periods after the night's.
  std::string updated_column{};
  double updated_rows = 0;  ///< Of earlier periods, by that column, within the night's.

  /// Of one of the last periods that have any.
  [[nodiscard]] double typical_rows() const;
};

/// Empty ones for the night with that number, from the age `youngest` to at least `reach`. The older they are, the
/// longer, and each is made of whole cohorts of any earlier night.
[[nodiscard]] std::vector<Cohort> cohorts_of(std::int64_t night, int youngest, int reach);

/// A look-back, with the number of its night.
struct DatedLookBack {
  const LookBack* seen = nullptr;
  std::int64_t night = 0;
};

/// How much of something has happened to some periods from one night to a later one.
struct Movement {
  std::int64_t first = 0;  ///< By the numbers of their nights.
  std::int64_t last = 0;
  double least = 0;  ///< Rows. Where some came or went, a change of cells is known only within these bounds.
  double most = 0;
  double of = 0;  ///< The rows that they had.
};
using Movements = std::vector<Movement>;

/// What has become of the periods that an earlier night saw.
class Restatement {
 public:
  Restatement(DatedLookBack before, DatedLookBack after);

  [[nodiscard]] Movements gained() const;
  /// But for what is `shed`.
  [[nodiscard]] Movements lost() const;
  /// With the table's oldest periods, as a limit on retention has it.
  [[nodiscard]] Movements shed() const;
  /// Estimates. None if the column cannot be compared.
  [[nodiscard]] Movements changed(const std::string& column) const;
  /// Whether the table is just as it was, so that nothing can be learnt of how it changes.
  [[nodiscard]] bool is_void() const;

 private:
  /// Periods that are whole cohorts on both nights.
  struct Stretch {
    std::int64_t first = 0;
    std::int64_t last = 0;
    Cohort before{};
    Cohort after{};
  };

  template <class Amount>
  [[nodiscard]] Movements counted(const Amount& amount) const;
  [[nodiscard]] bool is_shedding(const Stretch& stretch) const;

  DatedLookBack before_;
  DatedLookBack after_;
  std::vector<Stretch> stretches_;
};

}  // namespace tidemark
