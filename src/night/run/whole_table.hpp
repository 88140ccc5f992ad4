#pragma once

#include <memory>

#include "config/suite/suite.hpp"
#include "data/dataset/dataset.hpp"
#include "logic/watch/profile.hpp"

namespace tidemark {

/// Whether the suite's watches read the earlier periods of its table each night.
[[nodiscard]] bool looks_back(const Suite& suite);

/// What a watch measures beyond a night's own rows: in the earlier periods, and in the tables that its own refers to.
class WholeTable {
 public:
  /// `date` is for `{date}` in the parents' paths.
  WholeTable(const Suite& suite, std::optional<Timestamp> date) : suite_{suite}, date_{date} {}

  /// `before` are the night before's. Throws WatchError.
  void add_to(Profile& profile, Dataset& data, const WatchRule& rule, Timestamp night, const Breaches& before);
  /// As the function of that name. Throws Error.
  [[nodiscard]] std::string offending_rows(Dataset& data, const Breach& breach);

 private:
  /// In the engine that has `data`.
  Dataset& parent_beside(const Dataset& data, const std::string& table);

  const Suite& suite_;
  std::optional<Timestamp> date_;
  std::map<std::pair<std::string, bool>, std::unique_ptr<Dataset>> parents_;  // By name, and whether it is here.
};

}  // namespace tidemark
