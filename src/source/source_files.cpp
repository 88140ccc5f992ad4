#include "source/source_files.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/date_pattern.hpp"
#include "lake/lake.hpp"
#include "source/file_set.hpp"
#include "source/globbing.hpp"
#include "source/lake_table.hpp"

namespace tidemark {
namespace {

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

/// Without that of its compression.
std::string ending_of(const std::string& path) {
  const std::filesystem::path name{lower(path)};
  return is_one_of(name.extension().string(), {".gz", ".zst"}) ? name.stem().extension() : name.extension();
}

Names files_in_folder(const std::string& folder) {
  Names paths = expand_globs({Files{"**", escape_glob(folder)}.location()});
  if (paths.empty()) throw Error{{folder}, "this folder has no files", "check the path"};
  return paths;
}

void require_one_format(const std::string& folder, const Names& paths) {
  std::map<std::string, std::size_t> counts;
  for (const std::string& path : paths) ++counts[ending_of(path)];
  if (counts.size() == 1) return;
  Names endings;
  for (const auto& [ending, count] : counts) endings.push_back(ending.empty() ? "none" : ending);
  const auto commonest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  throw Error{{folder},
              "the files of this folder have several endings: " + join(endings, ", "),
              "name those that you mean, as in '" + Files{"**/*" + commonest->first, folder}.location() + "'"};
}

}  // namespace

Names files_of(Engine& engine, const Files& files) {
  const std::string name = files.location();
  if (is_folder(name)) return files_in_folder(name);
  if (!files.may_be_many() || file_exists(name)) return {name};
  Names patterns;
  for (const std::string& glob : date_globs(files.path, engine.zone()))
    patterns.push_back(Files{glob, escape_glob(files.folder)}.location());
  Names paths = expand_globs(patterns);
  if (paths.empty()) throw Error{{name}, "no file matches this pattern", "check the path"};
  return paths;
}

SourceFiles::SourceFiles(Engine& engine, Source source, Names& notices) : engine_{engine}, source_{std::move(source)} {
  const std::string name = source_.location();
  if (const std::optional<LakeFormat> format = lake_format_of(name)) {
    snapshot_ = read_snapshot(engine, name, *format, source_.reading.snapshot);
    for (const LakeFile& file : snapshot_->files) paths_.push_back(file.path);
    return;
  }
  if (!source_.reading.snapshot.empty())
    throw Error{{name},
                "this is no Delta or Iceberg table, and has no snapshots",
                "leave out " + source_.option_name("snapshot")};
  paths_ = files_of(engine, std::get<Files>(source_.place));
  if (paths_ == Names{name}) return;
  if (is_folder(name)) require_one_format(name, paths_);
  paths_ = without_dead_files(engine, std::move(paths_), notices);
  if (paths_.empty())
    throw Error{{name},
                "these files are all of a Delta table or an Iceberg table that no longer holds them",
                "name the table's folder"};
}

Node SourceFiles::table_columns() const {
  Node columns;
  if (!snapshot_) return columns;
  for (const LakeColumn& column : snapshot_->columns)
    columns.push(Node::List{column.name, column.type, column.field_id.value_or(0)});
  return columns;
}

std::unique_ptr<Origin> SourceFiles::open(const Names& some, Names& notices, const PlainFile* opened) const {
  if (!snapshot_) return std::make_unique<FileSet>(engine_, source_, some, opened, notices);
  LakeSnapshot part{snapshot_->columns};
  for (const std::string& path : some)
    part.files.push_back(*std::ranges::lower_bound(snapshot_->files, path, {}, &LakeFile::path));
  return std::make_unique<LakeTable>(engine_, source_.location(), std::move(part));
}

}  // namespace tidemark
