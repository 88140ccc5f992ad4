#pragma once

#include <string>

#include "base/node.hpp"
#include "data/dataset/column.hpp"

namespace tidemark {

// SQL that tests one cell, for the analyzers that share it. Each is null for an empty cell.

constexpr const char* k_email_pattern = R"([^\s@<>(),;:"\[\].]+(\.[^\s@<>(),;:"\[\].]+)*@)"
                                        R"(([\p{L}\p{N}]([\p{L}\p{N}-]*[\p{L}\p{N}])?\.)+[\p{L}][\p{L}\p{N}-]+)";

[[nodiscard]] std::string is_listed(const Column& column, const Node::List& listed, bool ignores_case);

/// Only for DuckDB. `format` is as Java writes it, such as dd/MM/yyyy.
[[nodiscard]] std::string has_format(const std::string& text, std::string format);

}  // namespace tidemark
