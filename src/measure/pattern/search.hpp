#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include "data/dataset/dataset.hpp"
#include "data/engine/scratch_table.hpp"
#include "measure/pattern/automaton.hpp"

namespace tidemark {

struct SearchOptions {
  /// Later events are left out, and a window that reaches further is still open.
  Timestamp until = Timestamp::max();
  /// Where all events count, the time through which they are complete. The newest event extends it.
  Timestamp complete_through = Timestamp::max();
  bool unfinished = false;  ///< Also report timeouts and pending attempts.
  bool keep_rows = false;   ///< For `Search::rows`.
};

/// Looks for a pattern in a dataset. The engine reads, evaluates the conditions and sorts.
class Search {
 public:
  /// The pattern has a time column. Reads the dataset once. Throws Error.
  Search(Dataset& data, const Pattern& pattern, const SearchOptions& options);

  /// Reports key by key. `on_key` comes after the key's results, with the span of its events. Throws Error.
  void run(const std::function<void(const Names& key, const Found&)>& on_found,
           const std::function<void(const Names& key, TimeRange seen)>& on_key = {});
  [[nodiscard]] std::size_t events() const { return events_; }
  /// The events with these names, each as a mapping from column to value.
  [[nodiscard]] std::unordered_map<std::int64_t, Node> rows(std::vector<std::int64_t> wanted);

 private:
  [[nodiscard]] bool load();
  [[nodiscard]] std::string chosen() const;
  [[nodiscard]] std::string numbered_keys() const;
  using EventVisitor = std::function<void(std::span<const std::string> key, const PatternEvent&)>;
  /// Key by key, and within a key in the order of time.
  void each_event(const EventVisitor& visit);

  Dataset& data_;
  const Pattern& pattern_;
  SearchOptions options_;
  std::unique_ptr<ScratchTable> table_;
  Timestamp newest_ = Timestamp::min();
  const char* place_type_ = nullptr;  // The narrowest that counts the rows.
  std::size_t events_ = 0;
};

/// Throws ManyMistakes for conditions that are not valid SQL. Reads no data.
void check_conditions(const Pattern& pattern, Engine& engine);

}  // namespace tidemark
