#pragma once

#include <string>

#include "data/database/database.hpp"
#include "data/engine/engine.hpp"

namespace tidemark {

/// An engine of its own, which is asked as a database is.
class EngineDatabase final : public Database {
 public:
  EngineDatabase(const EngineOptions& options, const Zone& zone) : engine_{options, zone} {}

  [[nodiscard]] Engine& engine() { return engine_; }
  /// `hint` goes with each statement that is refused.
  void set_name(std::string name, std::string hint = {}) {
    name_ = std::move(name);
    hint_ = std::move(hint);
  }

  [[nodiscard]] const Driver& driver() const override;
  [[nodiscard]] const std::string& name() const override { return name_; }

 private:
  void execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
               const ColumnReader& on_columns) override;

  Engine engine_;
  std::string name_;
  std::string hint_;
};

}  // namespace tidemark
