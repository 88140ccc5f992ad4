#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/node.hpp"
#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

struct Page;
struct ShownIncident;

/// What a command has to say. Every format is rendered from this one value.
struct Output {
  Node document{};  ///< The JSON, without `schema`.
  /// The list in `document` that is the CSV's rows, and its keys that are columns. Each tag is one more.
  /// Without `rows`, the document is the one row.
  std::string rows{};
  Names columns{};
  std::function<std::string(bool colour)> text{};
  Names notices{};              ///< For standard error.
  std::vector<Error> errors{};  ///< Likewise.
  /// For a document that is no table: makes the one that the CSV shows.
  Output (*flatten)(const Node& document) = nullptr;
  std::shared_ptr<const Page> page{};           ///< For HTML. Markdown shows its incidents.
  bool is_series_file = false;                  ///< Whether `record` is to read the CSV back.
  std::function<std::string()> own_page{};      ///< For HTML, in place of `page`.
  std::function<std::string()> own_markdown{};  ///< Likewise for Markdown.
};

/// For `Output::text`, where colour makes no difference.
[[nodiscard]] std::function<std::string(bool)> fixed_text(std::string text);

/// What an output has, which decides the formats that it can take.
enum class Content { document, incidents, page, checks };
[[nodiscard]] Names formats_for(Content content);

/// `format` is one of `formats_for` the output's content.
[[nodiscard]] std::string render(const Output& output, const std::string& format, bool colour);

/// For a command that could not run.
[[nodiscard]] Output failure_output(std::vector<Error> errors);
/// For standard error: the place, the cause and the next step.
[[nodiscard]] std::string error_text(const Error& error, const std::string& severity = "error");
[[nodiscard]] Node error_node(const Error& error);

[[nodiscard]] std::string render_csv(const Output& output);
/// `span` says which time it is of, as in "from 2026-03-02".
[[nodiscard]] std::string render_digest(const std::vector<ShownIncident>& incidents, const std::string& span);

// Each of these shows the document's `checks` or, without any, its errors.
[[nodiscard]] std::string render_junit(const Node& document);
[[nodiscard]] std::string render_markdown(const Node& document, const std::vector<ShownIncident>& incidents);
[[nodiscard]] std::string render_annotations(const Node& document);
[[nodiscard]] std::string render_prometheus(const Node& document);

}  // namespace tidemark
