#include "data/files/file_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "base/json.hpp"
#include "base/mistakes.hpp"
#include "data/database/sql.hpp"
#include "data/files/file_opener.hpp"
#include "data/files/json_fields.hpp"
#include "data/files/json_numbers.hpp"
#include "data/files/nested_fields.hpp"
#include "data/files/partition_folders.hpp"
#include "data/files/row_lines.hpp"
#include "data/workbook/sheet.hpp"

namespace tidemark {
namespace {

Format format_of(const PlainFile& file) {
  if (file.head.starts_with("PAR1")) return Format::parquet;
  if (file.head.starts_with("\xD0\xCF\x11\xE0"))
    throw Error{
        {file.name}, "this is an old or an encrypted workbook", "save it as .xlsx without a password, or as CSV"};
  if (file.head.starts_with("BZh91AY") || file.head.starts_with("\xFD\x37zXZ"))
    throw Error{
        {file.name}, "this is compressed with bzip2 or xz", "use gzip or zstd, or unpack it into standard input"};
  const std::string name = replace_all(replace_all(lower(file.name), ".gz", ""), ".zst", "");
  if (name.ends_with(".parquet"))
    throw Error{{file.name}, "this is not a Parquet file", "check the job that writes it"};
  if (name.ends_with(".csv") || name.ends_with(".tsv")) return Format::delimited;
  const std::string_view start = trim(file.head);
  const bool json_like = start.starts_with('{') || (start.starts_with('[') && trim(start.substr(1)).starts_with('{'));
  return json_like || name.ends_with("json") || name.ends_with(".jsonl") ? Format::json : Format::delimited;
}

const char* quoting_options(Quoting quoting) {
  if (quoting == Quoting::none) return "quote = '', escape = ''";
  return quoting == Quoting::backslash ? R"(quote = '"', escape = '\')" : R"(quote = '"', escape = '"')";
}

const char* file_option(bool with_files) { return with_files ? ", filename = 'tidemark:file'" : ""; }

int number_after(const std::string& text, std::string_view label) {
  const std::size_t at = text.rfind(label);
  return at == std::string::npos ? 0 : static_cast<int>(std::strtol(text.c_str() + at + label.size(), nullptr, 10));
}

bool is_row_beyond_buffer(const QueryError& failure) {
  return contains(failure.detail, "does not support a full read");
}

/// In our words: DuckDB's advice is to ignore the row, and it quotes the row, which may be private.
Error explain(const QueryError& failure, const std::string& name, Format format, const Source& source) {
  const std::string& said = failure.detail;
  if (format == Format::json && contains(said, "JSON")) {
    const int line = number_after(said, contains(said, "in line ") ? "in line " : "in record/value ");
    // DuckDB counts from 2 in these messages, but from 1 in the others.
    if (contains(said, "Malformed"))
      return {{name},
              fmt::format("record {} is not valid JSON, or is cut short", std::max(line - 1, 1)),
              "each record must be one JSON object"};
    return {{name},
            "a record is not a JSON object with distinct keys",
            "give one object on each line, or one array of objects"};
  }
  const int line = number_after(said, "CSV Error on Line: ");
  if (contains(said, "Expected Number of Columns")) {
    const int found = number_after(said, " Found: ");
    const int expected = number_after(said, "Expected Number of Columns: ");
    return {
        {name, line},
        fmt::format("line {} has {} fields than the header's {}", line, found < expected ? "fewer" : "more", expected),
        found < expected ? "the file may be cut short, or have a note below the table"
                         : "a cell that has the delimiter in it needs quotes"};
  }
  if (contains(said, "Invalid unicode")) {
    return {{name, line},
            "this is not UTF-8 text",
            "name its encoding: " + source.advice("encoding", "windows-1252") + ", for example"};
  }
  if (contains(said, "unterminated quote") || contains(said, "state machine")) {
    return {{name, line},
            "a quoted cell does not end where it should",
            "the file may be cut short; if its quotes are not doubled, " + source.advice("quoting", "backslash") +
                " or none"};
  }
  if (contains(said, "Maximum line size") || is_row_beyond_buffer(failure))
    return {{name, line}, "a row is longer than the limit of 2 MB", "look for a quote that is not closed"};
  return error_about_cells({name}, "cannot read it: " + problem_of(failure), "the file may be damaged or cut short");
}

}  // namespace

FileSet::FileSet(Engine& engine, Source source, const Names& paths, const PlainFile* opened, Names& notices)
    : source_{std::move(source)}, name_{source_.location()} {
  std::vector<FileVersion> versions;
  const FileOpener opener{engine, opened != nullptr ? Names{} : paths, scratch_};
  for (const std::string& path : paths) {
    const PlainFile plain = opened != nullptr ? *opened : opener.open(path, source_.reading.encoding);
    if (plain.version) versions.push_back(*plain.version);
    plain.head.starts_with(k_zip_magic) ? add_sheet(plain, notices) : add(plain, format_of(plain), notices);
  }
  versions_ = engine.require_current(std::move(versions));
  if (files_.size() == 1) name_ = files_[0].name;
  try {
    find_fields(engine, notices);
  } catch (const QueryError& failure) {
    recover(failure);
    throw explain(failure, name_, format_, source_);
  }
  if (fields_.empty()) throw Error{{name_}, "the file is empty: it has no columns", "check the job that writes it"};
}

/// A sheet is read as the CSV file that it would be saved as, so that titles and totals are treated alike.
void FileSet::add_sheet(const PlainFile& workbook, Names& notices) {
  const std::string copy = scratch_.new_file_name();
  const WrittenSheet written =
      write_sheet_as_csv({workbook.path, workbook.name, source_.reading.sheet, source_.advice("sheet", "NAME"),
                          source_.reading.decimal == ',', source_.reading.totals == Totals::keep},
                         copy);
  notices.insert(notices.end(), written.notices.begin(), written.notices.end());
  const PlainFile sheet = open_copy(workbook.name, copy, "", scratch_);
  source_.reading.delimiter = ',';
  source_.reading.quoting = Quoting::doubled;
  is_workbook_ = true;
  add(sheet, Format::delimited, notices);
  File& file = files_.back();
  for (const std::size_t line : written.last_line_not_of_text)
    file.typed_text.push_back(line <= file.layout.lines_above_rows());
}

void FileSet::add(const PlainFile& plain, Format format, Names& notices) {
  if (!files_.empty() && format != format_) {
    throw Error{{plain.name}, "its format is not that of " + files_[0].name, "narrow the pattern to one kind of file"};
  }
  format_ = format;
  small_ = small_ && plain.whole;
  bytes_ += plain.size;
  // DuckDB takes a leading ~ for the home folder, and a .gz ending for compression.
  File& file = files_.emplace_back(File{plain.name, canonical_path(plain.path)});
  places_[file.path] = files_.size() - 1;
  if (format != Format::delimited) return;
  file.layout = find_layout(plain, source_, notices);
  if (file.layout.needs_tidying) tidy(file);
}

void FileSet::tidy(File& file) {
  const std::string copy = scratch_.new_file_name();
  write_tidy_copy(file.path, file.layout, source_.reading.quoting, copy);
  places_[copy] = places_.at(file.path);
  file.path = copy;
  file.tidied = true;
}

void FileSet::find_fields(Engine& engine, Names& notices) {
  if (format_ == Format::parquet) {
    Names read;
    for (const File& file : files_) read.push_back(file.path);
    fields_ = parquet_.emplace(engine, read, source_.reading).fields();
    return;
  }
  if (format_ == Format::json) {
    fields_ = json_fields(engine, "[" + paths() + "]", name_);
  } else {
    find_header_fields(notices);
  }
  if (!fields_.empty() && source_.files() != nullptr) offer_partitions();
}

void FileSet::offer_partitions() {
  std::map<std::string, Field> found;
  for (const File& file : files_) {
    for (const PartitionFolder& folder : partitions_of(file.name))
      found[folder.column] = {.name = folder.column, .type = "", .standing = Standing::offered, .is_from_folder = true};
  }
  std::vector<Field> partitions;
  partitions.reserve(found.size());
  for (auto& [name, field] : found) partitions.push_back(std::move(field));
  append_fields(fields_, std::move(partitions));
}

/// What a reader of `files` selects beside their own columns.
Names FileSet::columns_of_files(const std::vector<const File*>& files, bool with_files) const {
  Names selected;
  for (const Field& field : fields_) {
    if (!field.is_from_folder) continue;
    Names values;
    for (const File* file : files) {
      const std::optional<std::string> value = partition_value_of(file->name, field.name);
      values.push_back(value && is_utf8(*value) ? sql_text(*value) : "NULL");
    }
    selected.push_back(fmt::format("CAST([{}] AS VARCHAR[])[CAST(file_index AS BIGINT) + 1] AS {}", join(values, ", "),
                                   sql_name(field.name)));
  }
  if (with_files) selected.emplace_back(k_file_column);
  return selected;
}

void FileSet::find_header_fields(Names& notices) {
  std::map<std::string, std::size_t> seen;
  std::set<std::string> untyped;
  for (const File& file : files_) {
    for (std::size_t i = 0; i < file.layout.names.size(); ++i) {
      const std::string& name = file.layout.names[i];
      if (!name.empty() && ++seen[lower(name)] == 1) fields_.push_back({name, ""});
      if (!name.empty() && (i >= file.typed_text.size() || !file.typed_text[i])) untyped.insert(lower(name));
    }
  }
  if (fields_.size() > k_max_columns) throw too_many_columns({name_});
  for (Field& field : fields_) {
    field.is_typed_text = !untyped.contains(lower(field.name));
    if (const std::size_t lacking = files_.size() - seen[lower(field.name)]; lacking > 0) {
      notices.push_back(fmt::format("{}: column {} is missing from {}, and counts as empty there", name_,
                                    excerpt(field.name), counted(lacking, "file")));
    }
  }
}

void FileSet::keep_all_digits() {
  if (format_ != Format::json) return;
  for (File& file : files_) {
    if (std::exchange(file.tidied, true)) continue;
    const std::string copy = scratch_.new_file_name();
    if (!write_with_long_numbers_quoted(file.path, copy)) continue;
    places_[copy] = places_.at(file.path);
    file.path = copy;
  }
}

std::string FileSet::paths(std::string File::*path) const {
  Names literals;
  for (const File& file : files_) literals.push_back(escape_glob(file.*path));
  return sql_texts(literals);
}

std::string FileSet::delimited_table(bool with_files) const {
  std::map<std::pair<Names, std::string>, std::vector<const File*>>
      alike;  // One reader serves all the files of one shape.
  for (const File& file : files_) {
    Names declared;
    Names selected;
    for (std::size_t i = 0; i < file.layout.names.size(); ++i) {
      declared.push_back(fmt::format("c{}: 'VARCHAR'", i));
      if (file.layout.names[i].empty()) continue;
      const std::string cell = file.layout.padded ? fmt::format("nullif(trim(c{}), '')", i) : fmt::format("c{}", i);
      selected.push_back(cell + " AS " + sql_name(file.layout.names[i]));
    }
    const std::string options = fmt::format(
        "auto_detect = false, header = {}, skip = {}, delim = {}, {}, nullstr = '', "
        "compression = 'none', hive_partitioning = false, buffer_size = 4200000, columns = {{{}}}",
        file.layout.has_header, file.layout.skipped, sql_text({&file.layout.delimiter, 1}),
        quoting_options(source_.reading.quoting), join(declared, ", "));
    alike[{selected, options}].push_back(&file);
  }
  Names readers;
  for (const auto& [shape, files] : alike) {
    Names selected = shape.first;
    std::ranges::move(columns_of_files(files, with_files), std::back_inserter(selected));
    Names globs;
    for (const File* file : files) globs.push_back(escape_glob(file->path));
    readers.push_back(fmt::format("SELECT {} FROM read_csv([{}], {}{})", join(selected, ", "), sql_texts(globs),
                                  shape.second, file_option(with_files)));
  }
  return "(" + join(readers, " UNION ALL BY NAME ") + ")";
}

std::string FileSet::table_of(bool with_files) const {
  if (format_ == Format::delimited) return delimited_table(with_files);
  if (parquet_) return parquet_->table(file_option(with_files));
  Names declared;
  Names selected;
  for (const Field& field : fields_) {
    if (field.standing != Standing::own) continue;
    declared.push_back(sql_text(field.name) + ": 'VARCHAR'");
    selected.push_back(sql_name(field.name));
  }
  std::vector<const File*> files;
  for (const File& file : files_) files.push_back(&file);
  std::ranges::move(columns_of_files(files, with_files), std::back_inserter(selected));
  return fmt::format(
      "(SELECT {} FROM read_json([{}], format = 'auto', records = true, compression = 'uncompressed', "
      "hive_partitioning = false, columns = {{{}}}{}))",
      join(selected, ", "), paths(), join(declared, ", "), file_option(with_files));
}

std::optional<std::string> FileSet::table_with_records() const {
  if (format_ != Format::json) return std::nullopt;
  return fmt::format(
      "(SELECT * FROM {} POSITIONAL JOIN (SELECT CAST(json AS VARCHAR) AS {} FROM read_json_objects([{}], format = "
      "'auto', "
      "compression = 'uncompressed', hive_partitioning = false)))",
      table(), k_record_column, paths(&File::untidied_path));
}

Names FileSet::coarsened_columns(Engine& engine) const {
  const auto has_instants = [](const Field& field) { return contains(field.type, "TIME ZONE"); };
  if (format_ != Format::parquet || std::ranges::none_of(fields_, has_instants)) return {};
  Names read;
  for (const File& file : files_) read.push_back(file.path);
  Names columns;
  for (const FileFamily& family : read_schemas(engine, read)) {
    for (const StoredField& column : family.columns) {
      if (column.has(StoredField::Quirk::nanosecond_instants) && !is_one_of(column.name, columns))
        columns.push_back(column.name);
    }
  }
  return columns;
}

const FileSet::File& FileSet::read_as(const std::string& path) const {
  const auto found = places_.find(path);
  if (found == places_.end()) throw Error{{name_}, "a row is of none of its files"};
  return files_[found->second];
}

std::vector<std::size_t> FileSet::lines_in(const std::string& file, const std::vector<std::size_t>& rows) const {
  const File& own = read_as(file);
  if (format_ == Format::delimited) return lines_of_rows(own.untidied_path, own.layout, source_.reading.quoting, rows);
  return format_ == Format::json ? lines_of_records(own.path, rows) : std::vector<std::size_t>{};
}

std::map<std::string, double> FileSet::stated_counts(Engine& engine) const {
  std::map<std::string, double> counts;
  if (format_ != Format::parquet || small_ || !source_.reading.null_values.empty()) return counts;
  const std::string sql = fmt::format(
      "SELECT lower(path_in_schema), CAST(sum(row_group_num_rows - stats_null_count) AS DOUBLE) FROM "
      "parquet_metadata([{}]) "
      "GROUP BY 1 HAVING count(stats_null_count) = count(*)",
      paths());
  for (const Row& row : engine.query(sql)) counts[row[0].text()] = row[1].number();
  return counts;
}

bool FileSet::recover(const QueryError& failure) {
  const auto blamed = std::ranges::find_if(files_, [&](const File& file) {
    const std::string first_line = failure.what();
    return contains(failure.detail, "file = " + file.path + "\n") || contains(first_line, file.path + "\"") ||
           contains(first_line, file.path + "'");
  });
  if (blamed == files_.end()) {
    if (contains(failure.what(), "No files found")) return false;  // A file that the user's own SQL names.
    if (!failure.detail.starts_with("IO Error") && !is_row_beyond_buffer(failure) &&
        !contains(failure.what(), "TProtocol"))
      return false;
    throw explain(failure, name_, format_, source_);
  }
  // Mixed line ends and lines of only spaces come up as errors of several kinds, so any error earns one tidy copy.
  if (format_ != Format::delimited || blamed->tidied) throw explain(failure, blamed->name, format_, source_);
  tidy(*blamed);
  return true;
}

}  // namespace tidemark
