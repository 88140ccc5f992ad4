#include "front/app/inputs.hpp"

#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "base/address.hpp"
#include "base/call.hpp"
#include "base/date_pattern.hpp"
#include "base/document.hpp"
#include "base/files.hpp"
#include "data/engine/sql_tokens.hpp"
#include "data/storage/storage.hpp"
#include "night/rollup/template.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_bytes_looked_at = 1 << 16;

bool is_suite_or_pattern(const std::string& path) {
  const std::string head = replace_all(file_head(path, k_bytes_looked_at), "\"", "");
  const std::string name = lower(path);
  return (name.ends_with(".yaml") || name.ends_with(".yml")) ? !head.empty()
                                                             : contains(head, "checks:") || contains(head, "steps:");
}

/// Of a document that does not parse.
Names loose_words(std::string text) {
  std::ranges::replace_if(
      text,
      [](char c) {
        return contains("\t\r\n\"',=()", {&c, 1});
      },
      ' ');
  Names words = split(text, ' ');
  for (std::string& word : words) {
    word.erase(0, word.find_first_not_of('['));
    word.erase(word.find_last_not_of("]}") + 1);
  }
  return words;
}

/// Through a link, a glob can read a file that it does not name.
bool expands_to(const std::string& pattern, const std::string& canonical) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner{&found, ::globfree};
  if (::glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) != 0) return false;
  return std::ranges::any_of(std::span{found.gl_pathv, found.gl_pathc},
                             [&](const char* path) { return canonical_path(path) == canonical; });
}

bool matches_glob(const std::string& pattern, const std::string& canonical) {
  const bool any_depth = contains(pattern, "**");
  return ::fnmatch(replace_all(pattern, "**/", "*").c_str(), canonical.c_str(), any_depth ? 0 : FNM_PATHNAME) == 0;
}

}  // namespace

Inputs::Naming Inputs::naming_under(const std::string& key) {
  if (is_one_of(key, {"source", "path", "url", "events", "references"})) return Naming::many_files;
  return is_one_of(key, {"pattern", "file", "holidays", "include"}) ? Naming::one_file : Naming::no_file;
}

void Inputs::add_argument(const std::string& word) {
  const bool is_like_path = word.find_first_of("./") != std::string::npos;
  add_text(word, "", is_like_path ? Naming::many_files : Naming::one_file);
}

void Inputs::add_name(const std::string& name, const std::string& folder, Naming naming) {
  if (naming == Naming::no_file || name.empty() || Address{name}.is_url()) return;
  if (name == "-") return add_name("/dev/stdin", "", Naming::one_file);
  const std::string path = std::filesystem::path{folder} / name;
  if (naming == Naming::many_files && (has_date(name) || is_glob(name))) {
    for (const std::string& each : date_globs(name, {}))
      globs_.push_back((std::filesystem::path{escape_glob(canonical_path(folder.empty() ? "." : folder))} / each)
                           .lexically_normal());
  }
  if (naming == Naming::many_files && local_storage().is_folder(path))
    globs_.push_back(std::filesystem::path{escape_glob(canonical_path(path))} / "**/*");
  if (!file_exists(path) || !files_.insert(canonical_path(path)).second) return;
  if (is_template(path)) add_template(path);
  if (is_suite_or_pattern(path)) add_document(path);
}

void Inputs::add_text(const std::string& text, const std::string& folder, Naming naming) {
  add_name(text, folder, naming);
  if (const std::optional<Call> call = parse_call(text)) {
    for (const Call::Argument& argument : call->arguments) add_node(argument.value, folder, naming_under(argument.key));
  }
  // SQL reads files too: read_csv('rates.csv').
  for (const std::string& token : sql_tokens(text)) {
    if (token.size() > 2 && token.starts_with('\'')) add_name(token.substr(1, token.size() - 2), "", Naming::one_file);
  }
}

void Inputs::add_node(const Node& node, const std::string& folder, Naming naming) {
  if (node.is_text()) {
    add_text(node.text(), folder, naming);
  } else if (node.is_list()) {
    for (const Node& item : node.list()) add_node(item, folder, naming);
  } else if (node.is_map()) {
    for (const auto& [key, value] : node.map()) {
      // The keys of a suite's references are their names.
      for (const auto& named : key == "references" && value.is_map() ? value.map() : Node::Map{})
        add_node(named.second, folder, Naming::many_files);
      add_node(value, folder, naming_under(key));
    }
  }
}

void Inputs::add_unparsed(const std::string& path) {
  for (const std::string& word : loose_words(file_head(path, k_bytes_looked_at))) {
    if (contains(word, ".")) add_name(word, folder_of(path), Naming::many_files);
  }
}

void Inputs::add_document(const std::string& path) {
  try {
    Mistakes unset_variables;
    add_node(expand_variables(read_document(path), path, unset_variables), folder_of(path), Naming::no_file);
  } catch (const UsageError&) {
    add_unparsed(path);
  }
}

void Inputs::add_template(const std::string& path) {
  try {
    for (const RollupSpec& spec : read_template(path)) add_name(spec.source, "", Naming::many_files);
  } catch (const UsageError&) {
    add_unparsed(path);
  }
}

bool Inputs::includes(const std::string& path) const {
  const std::string canonical = canonical_path(path);
  return files_.contains(canonical) || std::ranges::any_of(globs_, [&](const std::string& pattern) {
           return matches_glob(pattern, canonical) || expands_to(pattern, canonical);
         });
}

}  // namespace tidemark
