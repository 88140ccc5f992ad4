#include "base/text_counts.hpp"

#include <tsl/robin_set.h>

#include <algorithm>
#include <memory_resource>

#include "base/quick_hash.hpp"

namespace tidemark {
namespace {

/// Small, so that the index of a sample's column stays in the processor's cache.
struct IndexedText {
  std::uint32_t hash;
  std::uint32_t place;
};

struct WantedText {
  WantedText(std::string_view wanted, const std::vector<TextCounts::Entry>& all)
      : hash{static_cast<std::uint32_t>(quick_hash(wanted))}, text{wanted}, entries{all} {}
  std::uint32_t hash;
  std::string_view text;
  const std::vector<TextCounts::Entry>& entries;
};

struct TextHash {
  std::size_t operator()(const auto& text) const { return text.hash; }
};

struct SameText {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  bool operator()(IndexedText one, IndexedText other) const { return one.place == other.place; }
  bool operator()(IndexedText one, const WantedText& wanted) const {
    return one.hash == wanted.hash && wanted.entries[one.place].text == wanted.text;
  }
};

}  // namespace

struct TextCounts::Index {
  std::pmr::monotonic_buffer_resource letters;
  tsl::robin_set<IndexedText, TextHash, SameText> places;
};

TextCounts::TextCounts() : index_{std::make_unique<Index>()} {}
TextCounts::TextCounts(TextCounts&&) noexcept = default;
TextCounts& TextCounts::operator=(TextCounts&&) noexcept = default;
TextCounts::~TextCounts() = default;

std::size_t TextCounts::add(std::string_view text, double count) {
  const WantedText wanted{text, entries_};
  if (const auto found = index_->places.find(wanted); found != index_->places.end()) {
    entries_[found->place].count += count;
    return found->place;
  }
  auto* copy = static_cast<char*>(index_->letters.allocate(std::max<std::size_t>(text.size(), 1), 1));
  std::ranges::copy(text, copy);
  index_->places.insert({wanted.hash, static_cast<std::uint32_t>(entries_.size())});
  entries_.push_back({{copy, text.size()}, count});
  return entries_.size() - 1;
}

void TextCounts::reserve(std::size_t texts) {
  index_->places.reserve(texts);
  entries_.reserve(texts);
}

bool TextCounts::contains(std::string_view text) const { return index_->places.contains(WantedText{text, entries_}); }

}  // namespace tidemark
