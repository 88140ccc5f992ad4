#include "measure/analyzer/tallies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace tidemark {
namespace {

/// A column that is no key nearly always shows it within so many values.
constexpr std::int64_t k_first_look = 1 << 16;
constexpr std::size_t k_most_tallied_values = 1000;
/// Of a DependencyProof, at 8 bytes each.
constexpr std::size_t k_most_slots = 1 << 22;
constexpr std::int64_t k_vacant_slot = -1;
constexpr std::uint64_t k_odd_multiplier = 0x9E3779B97F4A7C15;

/// One to one, and spreads any pattern over all the bits.
std::uint64_t scrambled(std::uint64_t value) {
  value *= k_odd_multiplier;
  return value ^ (value >> 32U);
}

/// `vacant` is none of the values.
bool has_repeat(const std::vector<std::uint64_t>& values, std::uint64_t vacant) {
  std::vector<std::uint64_t> slots(std::bit_ceil(2 * values.size() + 1), vacant);
  const std::size_t mask = slots.size() - 1;
  for (const std::uint64_t value : values) {
    std::size_t at = value & mask;
    while (slots[at] != vacant && slots[at] != value) at = (at + 1) & mask;
    if (slots[at] == value) return true;
    slots[at] = value;
  }
  return false;
}

/// Rough and quick: a clash costs only a look at the shared counts.
std::size_t slot_of(std::string_view text) {
  constexpr std::size_t k_letters_looked_at = 8;
  std::uint64_t mixed = text.size();
  for (const char letter : text.substr(text.size() - std::min(text.size(), k_letters_looked_at)))
    mixed = std::rotl(mixed, 8) ^ static_cast<unsigned char>(letter);
  return mixed * k_odd_multiplier >> 56U;
}

}  // namespace

bool KeyProof::set_bit(std::uint64_t offset) {
  auto& page = pages_[offset / k_page_size];
  if (!page) page = std::make_unique<std::bitset<k_page_size>>();
  auto bit = (*page)[offset % k_page_size];
  const bool is_new = !bit;
  bit = true;
  return is_new;
}

bool KeyProof::lists_a_repeat() const {
  return std::ranges::any_of(buckets_,
                             [](const auto& bucket) { return !bucket.empty() && has_repeat(bucket, ~bucket[0]); });
}

void KeyProof::end(Stage stage) {
  stage_ = stage;
  pages_.clear();
  buckets_ = decltype(buckets_){};
  budget_ += listed_;
}

void KeyProof::add(std::span<const std::int64_t> values) {
  const std::lock_guard lock{mutex_};
  if (stage_ != Stage::collecting || values.empty()) return;
  constexpr std::uint64_t k_reach = k_pages * k_page_size;
  const std::uint64_t origin = origin_.value_or(static_cast<std::uint64_t>(values[0]) - k_reach / 2);
  origin_ = origin;
  std::int64_t listed = 0;
  for (const std::int64_t value : values) {
    const std::uint64_t offset = static_cast<std::uint64_t>(value) - origin;
    if (offset >= k_reach) {
      const std::uint64_t entry = scrambled(offset);
      buckets_[entry >> (64 - k_bucket_bits)].push_back(entry);
      ++listed;
    } else if (!set_bit(offset)) {
      return end(Stage::given_up);
    }
  }
  const bool is_first_look = listed_ < k_first_look && listed_ + listed >= k_first_look;
  listed_ += listed;
  const bool is_over_budget = (budget_ -= listed) < 0 && listed > 0;
  if (is_over_budget || (is_first_look && lists_a_repeat())) end(Stage::given_up);
}

std::optional<Frequencies> KeyProof::frequencies(double values) {
  if (stage_ == Stage::collecting) end(lists_a_repeat() ? Stage::given_up : Stage::proved);
  if (stage_ == Stage::given_up) return std::nullopt;
  return Frequencies{values, values, values, values > 0 ? std::log(values) : 0};
}

std::string proved_key(const Column& column) {
  if (column.kind() == Kind::number && column.guess.whole && !column.guess.huge)
    return "coalesce(TRY_CAST(" + column.key() + " AS BIGINT), 0)";
  return "CAST(hash(" + column.key() + ") >> 1 AS BIGINT)";
}

void DependencyProof::insert(std::int64_t pair) {
  const std::int64_t key = pair >> k_value_bits;
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = static_cast<std::size_t>(key) & mask;
  while (slots_[at] != k_vacant_slot && slots_[at] >> k_value_bits != key) at = (at + 1) & mask;
  if (slots_[at] == k_vacant_slot) {
    slots_[at] = pair;
    ++keys_;
  } else if (slots_[at] != pair) {
    has_failed_ = true;
  }
}

void DependencyProof::grow() {
  const std::vector<std::int64_t> before =
      std::exchange(slots_, std::vector(std::max<std::size_t>(64, 2 * slots_.size()), k_vacant_slot));
  keys_ = 0;
  for (const std::int64_t pair : before) {
    if (pair != k_vacant_slot) insert(pair);
  }
}

void DependencyProof::add(std::span<const std::int64_t> pairs) {
  const std::lock_guard lock{mutex_};
  if (2 * keys_ >= k_most_slots) has_failed_ = true;
  if (has_failed_) return;
  for (const std::int64_t pair : pairs) {
    if (2 * keys_ >= slots_.size()) grow();
    insert(pair);
  }
}

std::vector<CountedText> count_roughly(std::span<const std::string_view> values) {
  std::array<CountedText, 256> recent{};
  std::vector<CountedText> counted;
  counted.reserve(values.size());
  for (const std::string_view value : values) {
    CountedText& slot = recent[slot_of(value)];
    if (slot.value != value) {
      if (slot.rows > 0) counted.push_back(slot);
      slot = {value};
    }
    ++slot.rows;
  }
  std::ranges::copy_if(recent, std::back_inserter(counted), [](const CountedText& slot) { return slot.rows > 0; });
  return counted;
}

void FewValues::add(std::span<const std::string_view> values) {
  if (has_given_up_) return;
  const std::vector<CountedText> counted = count_roughly(values);
  const std::lock_guard lock{mutex_};
  for (const auto& [value, rows] : counted) {
    const auto known = counts_.find(value);
    (known != counts_.end() ? known->second : counts_[std::string{value}]) += rows;
  }
  has_given_up_ = counts_.size() > k_most_tallied_values;
}

std::optional<Frequencies> FewValues::frequencies(double values) {
  Frequencies found;
  for (const auto& [value, rows] : counts_) {
    found.rows += rows;
    found.groups += 1;
    found.singles += rows == 1 ? 1 : 0;
    found.entropy -= rows / values * std::log(rows / values);
  }
  return found.rows == values ? std::optional{found} : std::nullopt;
}

const Tallies::Entry& Tallies::of(const TallyRequest& request) {
  if (const auto known = entries_.find(request.value); known != entries_.end()) return known->second;
  Engine& engine = data_.engine();
  // A quarter of the limit, since lists that grow hold more than they use, and the scan needs its share.
  if (entries_.empty())
    budget_ = data_.is_small() ? INT32_MAX : static_cast<std::int64_t>(engine.memory_limit() / 4 / 8);
  const auto entry = [&](std::shared_ptr<ValueTally> tally, const std::string& tap) -> const Entry& {
    return entries_[request.value] = {std::move(tally), fmt::format("count({}({}))", tap, request.value)};
  };
  if (request.kind == TallyRequest::Kind::few_values) {
    const auto counts = std::make_shared<FewValues>();
    return entry(counts, tap_texts(engine, feeding<std::string_view>(counts)));
  }
  const auto proof = std::make_shared<KeyProof>(budget_);
  return entry(proof, tap_integers(engine, feeding<std::int64_t>(proof)));
}

}  // namespace tidemark
