#pragma once

#include <map>
#include <string>

#include "base/digest_key.hpp"
#include "base/message.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

/// What stands in a tag for a private cell that names a segment. It remembers the cells, for as long as the run lasts.
class Pseudonyms {
 public:
  Pseudonyms() = default;
  explicit Pseudonyms(const DigestKey& key) : key_{key} {}

  [[nodiscard]] const DigestKey& key() const { return key_; }
  /// The cell itself, unless it is private.
  [[nodiscard]] std::string of(const std::string& column, const std::string& cell) const;
  [[nodiscard]] Tags of(Tags segment) const;

  /// With the cells of this run in place of their pseudonyms.
  [[nodiscard]] Tags revealed(Tags tags) const;
  /// Tells whoever runs the command which cells those are. Empty if there are none.
  [[nodiscard]] Message explain(const Tags& tags) const;

 private:
  DigestKey key_;
  mutable std::map<std::string, std::string> cells_;  // By their pseudonyms.
};

}  // namespace tidemark
