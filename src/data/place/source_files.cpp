#include "data/place/source_files.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/address.hpp"
#include "base/date_pattern.hpp"
#include "data/files/file_set.hpp"
#include "data/files/globbing.hpp"
#include "data/lake/lake.hpp"
#include "data/lake/places.hpp"
#include "data/place/lake_table.hpp"
#include "data/place/skipping.hpp"

namespace tidemark {
namespace {

/// Without that of its compression.
std::string ending_of(const std::string& path) {
  const std::filesystem::path name{lower(path)};
  return is_one_of(name.extension().string(), {".gz", ".zst"}) ? name.stem().extension() : name.extension();
}

Names files_in_folder(Storage& storage, const std::string& folder) {
  Names paths = expand_globs(storage, {Files{"**", escape_glob(folder)}.location()});
  if (paths.empty()) throw NothingThere{{folder}, "this folder has no files", "check the path"};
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

/// A file or folder of this machine may have a wildcard in its very name.
bool is_pattern_only(const Files& files) {
  return files.may_be_many() && (is_object_url(files.path) || !file_exists(files.location()));
}

Names files_of_pattern(Engine& engine, const Files& files) {
  const std::string name = files.location();
  Names patterns;
  for (const std::string& glob : date_globs(files.path, engine.zone()))
    patterns.push_back(Files{glob, escape_glob(files.folder)}.location());
  Names paths = expand_globs(engine.storage_of(name), patterns);
  if (paths.empty() && has_date(files.path) && !is_glob(files.path)) {  // Each night may be a folder.
    for (std::string& pattern : patterns) pattern = path_below(pattern, "**");
    paths = expand_globs(engine.storage_of(name), patterns);
  }
  if (paths.empty()) throw NothingThere{{name}, "no file matches this pattern", "check the path"};
  return paths;
}

}  // namespace

Names files_of(Engine& engine, const Files& files) {
  const std::string name = files.location();
  Storage& storage = engine.storage_of(name);
  if (is_pattern_only(files)) return files_of_pattern(engine, files);
  if (storage.is_folder(name)) return files_in_folder(storage, name);
  return {name};
}

bool is_one_file(Engine& engine, const std::string& path) {
  if (is_pattern_only({path})) return false;
  return !engine.storage_of(path).is_folder(path) && !lake_format_of(engine, path);
}

SourceFiles::SourceFiles(Engine& engine, Source source, Names& notices) : engine_{engine}, source_{std::move(source)} {
  const std::string name = source_.location();
  const Files& files = std::get<Files>(source_.place);
  const bool is_pattern = is_pattern_only(files);
  if (const std::optional<LakeFormat> format = is_pattern ? std::nullopt : lake_format_of(engine, name)) {
    snapshot_ = read_snapshot(engine, name, *format,
                              {source_.reading.snapshot, source_.wanted_times ? source_.wanted_times->column : ""});
    for (const LakeFile& file : snapshot_->files) paths_.push_back(file.path);
    return;
  }
  if (!source_.reading.snapshot.empty())
    throw Error{{name},
                "this is no Delta or Iceberg table, and has no snapshots",
                "leave out " + source_.option_name("snapshot")};
  paths_ = files_of(engine, files);
  if (paths_ == Names{name}) return;
  if (!is_pattern) require_one_format(name, paths_);
  paths_ = without_dead_files(engine, std::move(paths_), notices);
  if (paths_.empty())
    throw Error{{name},
                "these files are all of a Delta table, an Iceberg table or a streaming job that does not hold them",
                "name the table's folder"};
}

Node SourceFiles::table_columns() const {
  Node columns;
  if (!snapshot_) return columns;
  for (const LakeColumn& column : snapshot_->columns)
    columns.push(
        Node::List{column.name, column.type, column.field_id.value_or(0), join(column.names_without_id, "\n")});
  return columns;
}

FileFacts SourceFiles::facts_of(const std::string& path) const {
  Storage& storage = engine_.storage_of(path);
  if (snapshot_) {
    storage.expect_walk(source_.location());
    FileFacts facts = facts_of_table_file(storage, path);
    facts.stamp += snapshot_->deletions_stamp(*std::ranges::lower_bound(snapshot_->files, path, {}, &LakeFile::path));
    return facts;
  }
  const std::optional<FileFacts> facts = storage.find(path);
  return facts ? *facts : throw NothingThere{{path}, "there is no such file", "check the path"};
}

std::unique_ptr<Origin> SourceFiles::open_wanted(Names& notices, const PlainFile* opened) const {
  if (!source_.wanted_times) return open(paths_, notices, opened);
  if (snapshot_) return open(files_of_times(*snapshot_, source_, engine_.zone()), notices);
  const Names some =
      source_.wanted_times->needs_every_column ? paths_ : files_of_times(paths_, source_, engine_.zone());
  if (some.size() < paths_.size()) {
    Names own_notices;
    std::unique_ptr<Origin> origin = open(some, own_notices);
    // Where the files hold that column themselves, their folders' names prove nothing.
    const auto is_time_column = [&](const Origin::Field& field) {
      return field.is_from_folder && lower(field.name) == lower(source_.wanted_times->column);
    };
    if (std::ranges::any_of(origin->fields(), is_time_column)) {
      notices.insert(notices.end(), own_notices.begin(), own_notices.end());
      return origin;
    }
  }
  return open(paths_, notices, opened);
}

std::unique_ptr<Origin> SourceFiles::open(const Names& some, Names& notices, const PlainFile* opened) const {
  if (!snapshot_) return std::make_unique<FileSet>(engine_, source_, some, opened, notices);
  LakeSnapshot part{snapshot_->columns, {}, snapshot_->delete_files};
  for (const std::string& path : some)
    part.files.push_back(*std::ranges::lower_bound(snapshot_->files, path, {}, &LakeFile::path));
  return std::make_unique<LakeTable>(engine_, source_.location(), std::move(part));
}

}  // namespace tidemark
