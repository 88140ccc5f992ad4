#pragma once

#include <map>
#include <set>

#include "night/judge/check_context.hpp"

namespace tidemark {

/// Stored series that differ from a check's own in one tag, or in its filter or options. Where a check has no history
/// and such a series has, the check has probably lost its history to a small edit.
class NearTwins {
 public:
  /// `stored` is every series of the repository.
  NearTwins(const Suite& suite, std::vector<Series> stored);

  /// A remark that names one, or nothing.
  [[nodiscard]] std::string name_one(const CheckContext& context) const;

 private:
  using Index = std::map<std::string, std::vector<Series>>;

  [[nodiscard]] const Series* find(const CheckContext& context, const Index& index, const std::string& key,
                                   std::size_t differing_tags) const;

  Index by_text_;     ///< In lower case.
  Index by_subject_;  ///< Those of metrics that the suite does not have, by analyzer and columns.
  std::set<std::string> segment_columns_;
};

}  // namespace tidemark
