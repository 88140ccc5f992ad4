#include "config/draft/kept_keys.hpp"

#include <algorithm>

#include "base/document.hpp"
#include "base/files.hpp"

namespace tidemark {
namespace {

/// Where a source is, however it is written.
Node place_of_source(const Node& source) {
  return !source.is_map() ? source : source["url"].is_null() ? source["path"] : source["url"];
}

bool is_a_watch(const Node& check) { return !check["watch"].is_null(); }

class Keeper {
 public:
  Keeper(Node old, const std::string& text, SuiteDraft& draft)
      : old_{std::move(old)}, lines_{split(text, '\n')}, draft_{draft} {
    const SettingDraft* source = drafted("source");
    const Node place = place_of_source(old_["source"]);
    // A URL with variables is how the user has given the same one its password.
    has_secret_place_ = place.is_text() && contains(place.text(), "://") && contains(place.text(), "${");
    is_same_data_ = source == nullptr || has_secret_place_ || place == place_of_source(source->value);
  }

  void keep_settings() {
    for (const auto& [key, value] : old_.map()) {
      const bool is_of_the_data = is_one_of(
          key, {"source", "dataset", "name", "since", "dbt", "time_column", "lag", "lookback", "incremental"});
      if (key == "checks" || key == "per_table" || (is_of_the_data && !is_same_data_)) continue;
      SettingDraft* own = drafted(key);
      if (own == nullptr) {
        draft_.settings.push_back({key, value, comment_above(key + ":"), true});
      } else if (key == "source") {
        keep_source(*own);
      } else if (is_one_of(key, {"dataset", "name", "since", "lag"})) {
        // History goes by the first three, and init only guesses the last.
        *own = {key, value, own->comment, true};
      }
    }
  }

  void keep_tables() {
    for (const auto& [table, keys] : is_same_data_ ? old_["per_table"].map() : Node::Map{}) {
      const auto own = std::ranges::find(draft_.per_table, table, &SettingDraft::key);
      if (own == draft_.per_table.end()) continue;
      // The user may have corrected any of them.
      for (const auto& [key, value] : keys.map()) own->value.entry(key) = value;
      own->has_variables = true;
    }
  }

  void keep_checks() {
    const Node::List& written = old_["checks"].list();
    const bool is_conversion = std::ranges::none_of(draft_.checks, is_a_watch, &CheckDraft::keys);
    const auto is_own_watch = [](const Node& check) {
      return is_a_watch(check) && (check.map().size() > 1 || check["watch"].is_map());
    };
    if (is_same_data_ && std::ranges::any_of(written, is_own_watch))
      std::erase_if(draft_.checks, [](const CheckDraft& check) { return is_a_watch(check.keys); });
    const bool has_watch = std::ranges::any_of(draft_.checks, is_a_watch, &CheckDraft::keys);
    for (const Node& check : written) {
      if (has_watch && is_a_watch(check) && check["name"].is_null()) continue;
      // Converted rules have a name or tables, and one that the draft lacks has been deleted where they come from.
      if (is_conversion && !(check["name"].is_null() && check["tables"].is_null()) && !is_a_watch(check)) continue;
      std::erase_if(draft_.checks, [&](const CheckDraft& own) {
        const char* identity = check["name"].is_null() ? "metric" : "name";
        return !own.has_variables && !check[identity].is_null() && own.keys[identity] == check[identity];
      });
      draft_.checks.push_back({check, comment_before(static_cast<std::size_t>(check.line())), true});
    }
  }

 private:
  [[nodiscard]] SettingDraft* drafted(const std::string& key) const {
    const auto found = std::ranges::find(draft_.settings, key, &SettingDraft::key);
    return found != draft_.settings.end() ? &*found : nullptr;
  }

  void keep_source(SettingDraft& own) const {
    Node source = old_["source"];
    if (!source.is_map() && !has_secret_place_) return;
    if (!source.is_map() && own.value.is_map()) source = Node::Map{{"url", source}};
    for (const auto& [key, value] : own.value.map()) {
      if (source[key].is_null() && key != "url" && key != "path") source.entry(key) = value;
    }
    own.value = std::move(source);
    own.has_variables = true;
  }

  [[nodiscard]] std::string comment_above(const std::string& start) const {
    const auto line = std::ranges::find_if(lines_, [&](const std::string& text) { return text.starts_with(start); });
    return line == lines_.end() ? "" : comment_before(static_cast<std::size_t>(line - lines_.begin()) + 1);
  }

  /// Lines count from 1.
  [[nodiscard]] std::string comment_before(std::size_t line) const {
    Names comment;
    for (; line >= 2 && line <= lines_.size() && trim(lines_[line - 2]).starts_with('#'); --line)
      comment.emplace(comment.begin(), trim(trim(lines_[line - 2]).substr(1)));
    return join(comment, "\n");
  }

  Node old_;
  Names lines_;
  SuiteDraft& draft_;
  bool has_secret_place_ = false;
  bool is_same_data_ = false;
};

}  // namespace

void keep_additions(const std::string& path, SuiteDraft& draft) {
  constexpr std::size_t k_limit_mb = 64;
  Node old;
  try {
    old = read_document(path);
  } catch (const UsageError&) {
    return;
  }
  if (!old.is_map() || !old["checks"].is_list()) return;
  Keeper keeper{std::move(old), read_file(path, k_limit_mb), draft};
  keeper.keep_settings();
  keeper.keep_tables();
  keeper.keep_checks();
}

}  // namespace tidemark
