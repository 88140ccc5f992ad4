#pragma once

#include <string>

#include "base/node.hpp"
#include "logic/model/status.hpp"

namespace tidemark {

/// Markup has no way to write control characters, noncharacters or invalid UTF-8, so those are spelt out or replaced.
[[nodiscard]] std::string markup_safe(const std::string& text);
/// The same, escaped for XML or HTML, also within double quotes.
[[nodiscard]] std::string xml_text(const std::string& text);

/// The `checks` of a document or, for a command that could not run, one for each of its errors.
[[nodiscard]] Node::List checks_or_errors(const Node& document);
/// The same, the worst first.
[[nodiscard]] Node::List worst_first(const Node& document);
[[nodiscard]] Status status_in(const Node& check);
/// "1 failed, 8 passed".
[[nodiscard]] std::string count_checks(const Node::List& checks);
/// For formats that have no incidents: it says so if the failure is acknowledged.
[[nodiscard]] std::string check_message(const Node& check);
/// Its name, and its tags in brackets.
[[nodiscard]] std::string check_title(const Node& check);

}  // namespace tidemark
