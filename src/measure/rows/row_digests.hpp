#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

namespace tidemark {

/// A digest of each row of a left table by the hash of its key, and whether a right table has the same row. Keys whose
/// hashes clash look like one that is there twice. Several threads may add batches at once.
class RowDigests {
 public:
  using Keys = std::span<const std::int64_t>;
  using Digests = std::span<const std::uint64_t>;

  /// The rows that do not fit in so many bytes are never the same.
  explicit RowDigests(double bytes);

  void add_left(Keys keys, Digests digests);
  /// After the last left row. Those `differ` that are not known to be the same.
  void add_right(Keys keys, Digests digests, std::span<bool> differ);
  /// After the last right row, for either table.
  void find_different(Keys keys, std::span<bool> differ);

  [[nodiscard]] std::size_t left_rows() const { return left_rows_; }
  [[nodiscard]] std::size_t same() const { return found_same_ - taken_back_; }
  /// Whether `add_right` has called a row the same whose key then came again.
  [[nodiscard]] bool has_taken_back() const { return taken_back_ > 0; }

 private:
  static constexpr unsigned k_fate_bits = 2;
  static constexpr std::size_t k_parts = 64;
  static constexpr std::size_t k_first_slots = 16;

  enum class Fate : std::uint64_t { absent, unmet, same, open };
  struct LeftRow {
    std::int64_t key;
    std::uint64_t digest : 64 - k_fate_bits;
    Fate fate : k_fate_bits;
  };

  /// A hash table of our own, since a library's cannot be asked to fetch a slot ahead, and most time goes there.
  struct Part {
    [[nodiscard]] std::size_t home_of(std::int64_t key) const {
      return static_cast<std::size_t>(key) & (slots.size() - 1);
    }
    [[nodiscard]] LeftRow& at(std::int64_t key);
    void add(const LeftRow& row);

    std::mutex mutex;
    std::vector<LeftRow> slots = std::vector<LeftRow>(k_first_slots);
    std::size_t keys = 0;
  };

  template <class Visit>
  void each_row(Keys keys, const Visit& visit);

  std::array<Part, k_parts> parts_;
  std::size_t most_in_a_part_;
  std::atomic<std::size_t> left_rows_ = 0;
  std::atomic<std::size_t> found_same_ = 0;
  std::atomic<std::size_t> taken_back_ = 0;
};

}  // namespace tidemark
