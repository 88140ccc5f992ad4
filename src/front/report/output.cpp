#include "front/report/output.hpp"

#include <algorithm>
#include <array>

#include "base/address.hpp"
#include "base/json.hpp"
#include "base/mistakes.hpp"
#include "base/secrets.hpp"
#include "front/report/page.hpp"

namespace tidemark {
namespace {

Node whole_document(const Output& output) {
  Node::Map entries{{"schema", 1}};
  entries.insert(entries.end(), output.document.map().begin(), output.document.map().end());
  Node document{std::move(entries)};
  if (!output.notices.empty()) document.entry("notices") = Node::List{output.notices.begin(), output.notices.end()};
  if (!output.errors.empty()) document.entry("error") = error_node(output.errors[0]);
  for (const Error& error : output.errors) document.entry("errors").push(error_node(error));
  return document;
}

template <std::string (*Render)(const Node&)>
std::string of_document(const Output& output, bool /*colour*/) {
  return Render(whole_document(output));
}

std::string as_text(const Output& output, bool colour) { return output.text ? output.text(colour) : ""; }

std::string as_json(const Node& document) { return strict_json(document, true) + "\n"; }

std::string as_csv(const Output& output, bool /*colour*/) {
  return output.flatten != nullptr ? render_csv(output.flatten(output.document)) : render_csv(output);
}

std::string as_html(const Output& output, bool /*colour*/) {
  if (output.own_page) return output.own_page();
  return output.page ? render_page(*output.page, whole_document(output)) : render_page({}, whole_document(output));
}

std::string as_markdown(const Output& output, bool /*colour*/) {
  if (output.own_markdown) return output.own_markdown();
  return render_markdown(whole_document(output),
                         output.page ? output.page->overview.incidents : std::vector<ShownIncident>{});
}

struct OutputFormat {
  std::string_view name;
  std::optional<Content> needs;  ///< Beside checks, which every format can show.
  std::string (*render)(const Output& output, bool colour);
};

// A new format is a function and a row here. Flags, help and completions follow.
constexpr std::array k_output_formats{
    OutputFormat{"text", Content::document, as_text},
    OutputFormat{"json", Content::document, of_document<as_json>},
    OutputFormat{"csv", Content::document, as_csv},
    OutputFormat{"junit", std::nullopt, of_document<render_junit>},
    OutputFormat{"markdown", Content::incidents, as_markdown},
    OutputFormat{"github", std::nullopt, of_document<render_annotations>},
    OutputFormat{"prometheus", std::nullopt, of_document<render_prometheus>},
    OutputFormat{"html", Content::page, as_html},
};

}  // namespace

std::function<std::string(bool)> fixed_text(std::string text) {
  return [text = std::move(text)](bool /*colour*/) { return text; };
}

Names formats_for(Content content) {
  Names names;
  for (const OutputFormat& format : k_output_formats) {
    if (content == Content::checks || format.needs == content || format.needs == Content::document)
      names.emplace_back(format.name);
  }
  return names;
}

std::string render(const Output& output, const std::string& format, bool colour) {
  return redacted(std::ranges::find(k_output_formats, format, &OutputFormat::name)->render(output, colour));
}

Output failure_output(std::vector<Error> errors) { return {.errors = std::move(errors)}; }

Node error_node(const Error& error) {
  Node node = Node::Map{{"message", placed_message(error)}, {"hint", error.hint}};
  if (!error.where.file.empty()) node.entry("file") = without_secrets(error.where.file);
  if (error.where.line > 0) node.entry("line") = error.where.line;
  return node;
}

std::string error_text(const Error& error, const std::string& severity) {
  std::string text = severity + ": " + printable(placed_message(error)) + "\n";
  for (const std::string& line : error.hint.empty() ? Names{} : split(error.hint, '\n'))
    text += "  " + printable(line) + "\n";
  return redacted(text);
}

}  // namespace tidemark
