#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "data/engine/tap.hpp"
#include "measure/analyzer/analyzer.hpp"

namespace tidemark {

/// Looks at a metric's values as they pass in the shared scan. In the usual case it then knows their frequencies, which
/// spares a scan and its hash table. In any other it gives up. Values may be added from several threads at once.
class ValueTally {
 public:
  virtual ~ValueTally() = default;
  /// Of a group that has so many values. Nothing if it gave up.
  [[nodiscard]] virtual std::optional<Frequencies> frequencies(double values) = 0;
};

/// How many more values the proofs of one scan may hold between them, at 8 bytes each.
using ValueBudget = std::atomic<std::int64_t>;

/// Proves that no value is there twice. They may be hashes, since keys whose hashes differ are distinct.
class KeyProof final : public ValueTally {
 public:
  explicit KeyProof(ValueBudget& budget) : budget_{budget} {}

  void add(std::span<const std::int64_t> values);
  [[nodiscard]] std::optional<Frequencies> frequencies(double values) override;

 private:
  enum class Stage { collecting, proved, given_up };
  static constexpr std::size_t k_page_size = 1 << 16;
  static constexpr std::size_t k_pages = 1 << 12;
  static constexpr unsigned k_bucket_bits = 8;

  [[nodiscard]] bool set_bit(std::uint64_t offset);
  [[nodiscard]] bool lists_a_repeat() const;
  void end(Stage stage);

  ValueBudget& budget_;
  std::mutex mutex_;
  Stage stage_ = Stage::collecting;
  // Values near the first, as serial numbers are, take one bit each.
  std::optional<std::uint64_t> origin_;
  std::vector<std::unique_ptr<std::bitset<k_page_size>>> pages_{k_pages};
  // The others are listed, in buckets that are small enough to be searched within the processor's cache.
  std::array<std::vector<std::uint64_t>, 1U << k_bucket_bits> buckets_;
  std::int64_t listed_ = 0;
};

/// Proves that each key has one value. A pair is a hash of the key, and in its last bits one of the value.
class DependencyProof {
 public:
  static constexpr unsigned k_value_bits = 20;

  void add(std::span<const std::int64_t> pairs);
  /// False too if it has given up, or if two keys' hashes clash.
  [[nodiscard]] bool holds() const { return !has_failed_; }

 private:
  void insert(std::int64_t pair);
  void grow();

  std::mutex mutex_;
  std::atomic<bool> has_failed_ = false;
  std::vector<std::int64_t> slots_;
  std::size_t keys_ = 0;
};

struct CountedText {
  std::string_view value{};
  double rows = 0;
};
/// A quick count of a batch, in which a value may be listed more than once.
[[nodiscard]] std::vector<CountedText> count_roughly(std::span<const std::string_view> values);

/// The engine's function outlives the tally, and must not keep its memory.
template <class Cell, class Tally>
[[nodiscard]] Tap<Cell> feeding(const std::shared_ptr<Tally>& tally) {
  return [weak = std::weak_ptr{tally}](std::span<const Cell> values) {
    if (const auto alive = weak.lock()) alive->add(values);
  };
}

/// SQL for what a KeyProof takes of a column that has a value.
[[nodiscard]] std::string proved_key(const Column& column);

/// Counts each value of a column that has few.
class FewValues final : public ValueTally {
 public:
  void add(std::span<const std::string_view> values);
  [[nodiscard]] std::optional<Frequencies> frequencies(double values) override;

 private:
  std::mutex mutex_;
  std::atomic<bool> has_given_up_ = false;
  std::map<std::string, double, std::less<>> counts_;
};

/// What a tally is to look at.
struct TallyRequest {
  enum class Kind { key_proof, few_values };
  Kind kind;
  std::string value;  ///< SQL that is null for the rows that do not count.
};

/// The tallies of one scan. Requests for the same value share one.
class Tallies {
 public:
  struct Entry {
    std::shared_ptr<ValueTally> tally;
    std::string aggregate;  ///< Feeds the tally, and counts the values.
  };

  explicit Tallies(Dataset& data) : data_{data} {}
  [[nodiscard]] const Entry& of(const TallyRequest& request);

 private:
  Dataset& data_;
  ValueBudget budget_ = 0;
  std::map<std::string, Entry> entries_;
};

}  // namespace tidemark
