#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace tidemark {

/// How often each text occurs, in the order in which they first came. It holds its own copies of them.
class TextCounts {
 public:
  struct Entry {
    std::string_view text;
    double count;
  };

  TextCounts();
  TextCounts(const TextCounts&) = delete;
  TextCounts(TextCounts&&) noexcept;
  TextCounts& operator=(const TextCounts&) = delete;
  TextCounts& operator=(TextCounts&&) noexcept;
  ~TextCounts();

  /// Returns the text's place.
  std::size_t add(std::string_view text, double count = 1);
  void reserve(std::size_t texts);

  [[nodiscard]] bool contains(std::string_view text) const;
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Entry& operator[](std::size_t place) const { return entries_[place]; }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

 private:
  struct Index;
  std::unique_ptr<Index> index_;
  std::vector<Entry> entries_;
};

/// A column's cells, row by row. The code of a text is one more than its place, and that of an empty cell is 0.
struct CodedCells {
  using Code = std::uint32_t;

  void add(std::optional<std::string_view> cell) {
    codes.push_back(cell ? static_cast<Code>(texts.add(*cell) + 1) : 0);
    filled += cell ? 1 : 0;
  }

  TextCounts texts{};
  std::vector<Code> codes{};
  std::size_t filled = 0;
};

}  // namespace tidemark
