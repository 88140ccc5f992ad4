#include "report/output.hpp"

#include "core/json.hpp"
#include "core/location.hpp"
#include "core/mistakes.hpp"
#include "report/page.hpp"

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

}  // namespace

std::string render(const Output& output, const std::string& format, bool colour) {
  if (format == "json") return strict_json(whole_document(output), true) + "\n";
  if (format == "junit") return render_junit(whole_document(output));
  if (format == "markdown") return render_markdown(whole_document(output));
  if (format == "github") return render_annotations(whole_document(output));
  if (format == "prometheus") return render_prometheus(whole_document(output));
  if (format == "html") return render_page(output.page ? *output.page : Page{}, whole_document(output));
  if (format == "csv")
    return output.flatten != nullptr ? render_csv(output.flatten(output.document)) : render_csv(output);
  return output.text ? output.text(colour) : "";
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
  return text;
}

}  // namespace tidemark
