#include "rows/row_files.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <list>

#include "core/csv_cell.hpp"
#include "core/draft_file.hpp"
#include "engine/sql.hpp"
#include "rows/copy_in_order.hpp"
#include "rows/staged_rows.hpp"

namespace tidemark {
namespace {

enum class RowFormat { parquet, json_lines, csv };

RowFormat row_format_of(const std::string& path) {
  const std::string name = lower(path);
  if (name.ends_with(".parquet")) return RowFormat::parquet;
  if (name.ends_with(".jsonl") || name.ends_with(".ndjson")) return RowFormat::json_lines;
  if (name.ends_with(".csv")) return RowFormat::csv;
  throw UsageError{{path}, "its ending names no format for rows", "end it in .parquet, .jsonl or .csv"};
}

void write_csv(Engine& engine, const std::vector<StagedColumn>& columns, const std::string& from,
               const std::string& path) {
  Names header;
  Names selected;
  for (const StagedColumn& column : columns) {
    header.push_back(csv_text_cell(column.name));
    selected.push_back(column.text);
  }
  std::ofstream output{path, std::ios::binary};
  output << join(header, ",") << '\n';
  engine.stream("SELECT " + join(selected, ", ") + from, [&](const RowView& row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string_view cell = row.text(i).value_or("");
      output << (i > 0 ? "," : "") << (columns[i].is_number ? std::string{cell} : csv_text_cell(std::string{cell}));
    }
    output << '\n';
  });
  if (!output.flush()) throw_system_error(path, "write");
}

/// `from` picks the staged rows.
void write_file(Engine& engine, const std::vector<StagedColumn>& columns, const std::string& from, RowFormat format,
                const std::string& path) {
  if (format == RowFormat::csv) return write_csv(engine, columns, from, path);
  Names selected;
  for (const StagedColumn& column : columns) selected.push_back(column.value + " AS " + sql_name(column.name));
  copy_in_order(engine, fmt::format("COPY (SELECT {}{}) TO {} (FORMAT {}, USE_TMP_FILE false)", join(selected, ", "),
                                    from, sql_text(path), format == RowFormat::parquet ? "parquet" : "json"));
}

}  // namespace

bool is_row_file(const std::string& path) {
  return is_one_of(std::filesystem::path{lower(path)}.extension().string(), {".parquet", ".jsonl", ".ndjson", ".csv"});
}

Names RowFiles::paths() const {
  Names given{failing, passing};
  std::erase(given, "");
  return given;
}

void RowFiles::require_formats() const {
  for (const std::string& path : paths()) row_format_of(path);
}

void RowFiles::remove() const {
  for (const std::string& path : paths()) empty_or_remove(path);
}

RowCounts write_rows(Dataset& data, const std::string& wanted, const std::vector<RowRule>& rules,
                     const RowFiles& files) {
  const StagedRows staged{data, wanted, rules};
  std::list<DraftFile> drafts;
  for (const auto& [path, has_failed] : {std::pair{files.failing, true}, {files.passing, false}}) {
    if (path.empty()) continue;
    write_file(data.engine(), staged.columns(has_failed), staged.from(has_failed), row_format_of(path),
               drafts.emplace_back(path).path());
  }
  for (DraftFile& draft : drafts) draft.publish();
  return staged.counts();
}

}  // namespace tidemark
