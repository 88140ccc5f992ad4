// Annotations, which GitHub shows on the lines of a suite.

#include <fmt/core.h>

#include "front/report/markup.hpp"
#include "front/report/output.hpp"

namespace tidemark {
namespace {

std::string command_data(const std::string& text) { return replace_all(markup_safe(text), "%", "%25"); }

std::string command_property(const std::string& text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

}  // namespace

std::string render_annotations(const Node& document) {
  const Node::List checks = worst_first(document);
  std::string text;
  for (const Node& check : checks) {
    if (status_in(check) < Status::warn) break;
    std::string place;
    if (check["file"].is_text()) place += "file=" + command_property(check["file"].text()) + ",";
    if (check["line"].is_number()) place += fmt::format("line={},", check["line"].number());
    text += fmt::format("::{} {}title={}::{}\n", status_in(check) == Status::warn ? "warning" : "error", place,
                        command_property(check_title(check)), command_data(check_message(check)));
  }
  return text + count_checks(checks) + "\n";
}

}  // namespace tidemark
