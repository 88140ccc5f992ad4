#pragma once

#include "data/engine/scratch_table.hpp"
#include "data/source/origin.hpp"

namespace tidemark {

/// Rows that came from elsewhere into the engine. Each cell is cast to its field's type.
class LoadedTable final : public Origin {
 public:
  LoadedTable(std::string name, std::vector<Field> fields, std::unique_ptr<TableWriter> rows)
      : name_{std::move(name)}, fields_{std::move(fields)}, rows_{std::move(rows)}, table_{rows_->flush()} {}

  [[nodiscard]] Format format() const override { return Format::table; }
  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const std::vector<Field>& fields() const override { return fields_; }
  [[nodiscard]] std::string table() const override;
  [[nodiscard]] std::optional<std::size_t> stated_rows() const override { return rows_->size(); }

 private:
  std::string name_;
  std::vector<Field> fields_;
  std::unique_ptr<TableWriter> rows_;
  std::string table_;
};

}  // namespace tidemark
