#include "config/draft/suite_draft.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t k_line_width = 110;

enum class Style { one_line, block };

void emit(YAML::Emitter& out, const Node& node, Style style, bool has_variables) {
  if (node.is_map()) {
    out << (style == Style::one_line ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& [key, value] : node.map()) {
      out << YAML::Key << key << YAML::Value;
      emit(out, value, style, has_variables);
    }
    out << YAML::EndMap;
  } else if (node.is_list()) {
    const bool is_plain = std::ranges::none_of(node.list(), &Node::is_map);
    out << (is_plain || style == Style::one_line ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const Node& item : node.list()) emit(out, item, style, has_variables);
    out << YAML::EndSeq;
  } else if (node.is_text()) {
    out << (has_variables ? node.text() : replace_all(node.text(), "${", "$${"));
  } else if (node.is_flag()) {
    out << node.flag();
  } else {
    out << exact_number(node.number());
  }
}

std::string yaml_of(const Node& node, Style style, bool has_variables = false) {
  YAML::Emitter out;
  emit(out, node, style, has_variables);
  return out.c_str();
}

std::string comment_lines(const std::string& comment, const std::string& indent) {
  std::string text;
  for (const std::string& line : comment.empty() ? Names{} : split(comment, '\n'))
    text += indent + "# " + printable(line) + "\n";
  return text;
}

std::string table_lines(const SettingDraft& table) {
  std::string text = "  " + yaml_of(table.key, Style::one_line) + ":";
  for (const auto& [key, value] : table.value.map())
    text += "\n    " + key + ": " + yaml_of(value, Style::one_line, table.has_variables);
  return text + (table.value.map().empty() ? " {}\n" : "\n");
}

std::string check_lines(const CheckDraft& check) {
  std::string text = yaml_of(check.keys, Style::one_line, check.has_variables);
  if (text.size() > k_line_width || check.keys.map().size() == 1)
    text = yaml_of(check.keys, Style::block, check.has_variables);
  return "  - " + replace_all(text, "\n", "\n    ") + "\n";
}

}  // namespace

SettingDraft since_setting(Timestamp first_night, const Zone& zone) {
  return {"since", zone.brief(zone.period_start(first_night, {.days = 1})),
          "History begins here. A run whose repository has lost it exits 3."};
}

std::string write_suite(const SuiteDraft& draft) {
  std::string text;
  for (const SettingDraft& setting : draft.settings) {
    text += comment_lines(setting.comment, "");
    if (!setting.key.empty())
      text += yaml_of(Node::Map{{setting.key, setting.value}}, Style::block, setting.has_variables) + "\n";
  }
  if (!draft.per_table.empty())
    text += "\n# What init found. Correct what it got wrong, and add each table's owner.\nper_table:\n";
  for (const SettingDraft& table : draft.per_table) text += comment_lines(table.comment, "  ") + table_lines(table);
  text += "\nchecks:\n";
  for (const CheckDraft& check : draft.checks) {
    if (!check.comment.empty() && &check != draft.checks.data()) text += "\n";
    text += comment_lines(check.comment, "  ") + check_lines(check);
  }
  return text;
}

}  // namespace tidemark
