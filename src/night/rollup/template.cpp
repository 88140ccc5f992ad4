#include "night/rollup/template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "base/address.hpp"
#include "base/document.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/setting.hpp"
#include "data/database/sql.hpp"
#include "data/files/plain_file.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_max_definitions = 1000;
constexpr std::size_t k_max_case_depth = 20;

/// pugixml finds the encoding, but converts only some, and then tells places that are not the file's.
std::string as_utf8(const std::string& path) {
  std::string bytes = read_written_file(path);
  pugi::xml_document probe;
  const auto found = probe.load_buffer(bytes.data(), bytes.size(), pugi::parse_declaration).encoding;
  const bool is_wide = found == pugi::encoding_utf16_le || found == pugi::encoding_utf16_be;
  const std::string encoding = is_wide ? "utf-16" : lower(probe.first_child().attribute("encoding").as_string("utf-8"));
  // Some editors keep a declaration of UTF-16 in a file that they save otherwise.
  if (!is_wide && (encoding.starts_with("utf") || bytes.starts_with("\xEF\xBB\xBF"))) return bytes;
  if (!is_encoding(encoding))
    throw UsageError{{path, 1}, "unknown encoding " + excerpt(encoding), "save the template as UTF-8"};
  try {
    ScratchFolder scratch;
    return read_written_file(open_plain(path, encoding, scratch).path);
  } catch (const Error&) {
    throw UsageError{
        {path, 1}, "the file is not in the encoding that it declares", "save it as UTF-8, and declare that"};
  }
}

class TemplateReader {
 public:
  explicit TemplateReader(std::string path) : path_{std::move(path)} {
    const std::string text = as_utf8(path_);
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; ++at) line_ends_.push_back(at);
    if (!is_utf8(text) || text.find('\0') != std::string::npos)
      throw UsageError{{path_}, "this is not UTF-8 text", "save it as UTF-8, or name its encoding in <?xml ... ?>"};
    // pugixml expands no entities of a document's own, and reads no other files.
    const auto parsed = document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed)
      throw UsageError{at(parsed.offset), "this is not valid XML: " + lower(parsed.description()),
                       "put SQL and expressions that have < or & into <![CDATA[ ]]>"};
  }

  std::vector<RollupSpec> datasets() {
    std::vector<RollupSpec> specs;
    const auto read = [&](pugi::xml_node node) { specs.push_back(dataset(node)); };
    each_child(document_, {"report_def", "dataset"},
               [&](pugi::xml_node root) { is(root, "dataset") ? read(root) : each_child(root, {"dataset"}, read); });
    mistakes_.raise();
    if (specs.empty()) throw UsageError{{path_}, "the template has no <dataset>"};
    return specs;
  }

 private:
  static bool is(pugi::xml_node node, std::string_view name) { return node.name() == name; }
  static bool is_text(pugi::xml_node node) {
    return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
  }

  [[nodiscard]] Location at(std::ptrdiff_t offset) const {
    return {path_, 1 + static_cast<int>(std::ranges::lower_bound(line_ends_, static_cast<std::size_t>(offset)) -
                                        line_ends_.begin())};
  }
  [[noreturn]] void fail(pugi::xml_node node, const std::string& problem, const std::string& hint = {}) const {
    throw UsageError{at(node.offset_debug()), problem, hint};
  }

  /// A mistake in one child spares the others.
  template <class Read>
  void each_child(pugi::xml_node parent, const Names& known, const Read& read) {
    for (const pugi::xml_node child : parent.children()) {
      mistakes_.attempt([&] {
        if (is_text(child))
          fail(child, "stray text " + excerpt(trim(child.value())), "put it into an element or a comment");
        if (!is_one_of(child.name(), known))
          fail(child, "unknown element " + excerpt(child.name()), suggest(child.name(), known));
        read(child);
      });
    }
  }

  void allow_attributes(pugi::xml_node node, const Names& known) const {
    for (const pugi::xml_attribute attribute : node.attributes()) {
      if (!is_one_of(attribute.name(), known) && !contains(attribute.name(), "xmlns") &&
          !contains(attribute.name(), ":"))
        fail(node, "unknown attribute " + excerpt(attribute.name()), suggest(attribute.name(), known));
    }
  }

  /// The element's own text, and where that starts.
  [[nodiscard]] std::pair<std::string, Location> own_text(pugi::xml_node node, const Names& children = {}) const {
    std::pair<std::string, Location> found{"", at(node.offset_debug())};
    for (const pugi::xml_node child : node.children()) {
      if (!is_text(child) && !is_one_of(child.name(), children))
        fail(child, fmt::format("<{}> cannot stand in <{}>", child.name(), node.name()),
             suggest(child.name(), children));
      if (is_text(child) && found.first.empty()) found.second = at(child.offset_debug());
      if (is_text(child)) found.first += child.value();
    }
    return found;
  }

  [[nodiscard]] Expression plain(pugi::xml_node node) const {
    const auto [text, where] = own_text(node);
    return parse_expression(text, where);
  }

  /// An expression, or cases in its place.
  [[nodiscard]] Expression value(pugi::xml_node node, std::size_t depth = 0) const {
    if (depth > k_max_case_depth)
      fail(node, fmt::format("cases are nested deeper than the limit of {}", k_max_case_depth),
           "move some into an innerfield");
    const auto [text, where] =
        own_text(node, is(node, "case") ? Names{"pred", "case", "otherwise"} : Names{"case", "otherwise"});
    if (!node.child("case") && !node.child("otherwise")) return parse_expression(text, where);
    if (!trim(text).empty()) throw UsageError{where, "an expression stands beside <case>", "put it into <otherwise>"};
    Expression choice{Expression::Form::call, "case", {}, where.line};
    for (const pugi::xml_node branch : node.children()) {
      if (is_text(branch) || is(branch, "pred")) continue;
      if (choice.arguments.size() % 2 == 1) fail(branch, "nothing can follow <otherwise>", "move it to the end");
      if (is(branch, "case")) {
        if (!branch.child("pred") || branch.child("pred").next_sibling("pred"))
          fail(branch, "a <case> needs one <pred>");
        choice.arguments.push_back(plain(branch.child("pred")));
      }
      choice.arguments.push_back(value(branch, depth + 1));
    }
    return choice;
  }

  void define(pugi::xml_node node, std::vector<Definition>& definitions) const {
    allow_attributes(node, {"name", "class"});
    Definition made{node.attribute("name").value(), {}, {}, is(node, "field")};
    if (made.name.empty()) fail(node, fmt::format("a <{}> needs a name", node.name()));
    if (definitions.size() == k_max_definitions)
      fail(node, "a dataset has more than the limit of 1,000 fields or params");
    if (std::ranges::any_of(definitions,
                            [&](const Definition& other) { return lower(other.name) == lower(made.name); }))
      fail(node, excerpt(made.name) + " is defined twice", "rename one");
    if (made.stored && (made.name.size() > 63 || lower(made.name).starts_with("tidemark_")))
      fail(node, "a column's name has at most 63 bytes, and does not start with tidemark_", "rename the field");
    if (made.stored || node.attribute("class")) {
      static const std::map<std::string, FieldClass> k_classes{{"int", FieldClass::whole},
                                                               {"long", FieldClass::whole},
                                                               {"double", FieldClass::real},
                                                               {"string", FieldClass::text},
                                                               {"timestamp", FieldClass::time}};
      const auto type = k_classes.find(node.attribute("class").value());
      if (type == k_classes.end())
        fail(node, fmt::format("{} needs a known class", excerpt(made.name)),
             suggest(node.attribute("class").value(), {"int", "long", "double", "string", "timestamp"}));
      made.type = type->second;
    }
    if (is(node, "param") && (made.name == "begin_time" || made.name == "end_time")) {
      if (!trim(own_text(node).first).empty())
        fail(node, made.name + " is the period's own", "give the expression to a param of another name");
      return;
    }
    made.value = value(node);
    definitions.push_back(std::move(made));
  }

  void source(pugi::xml_node node, RollupSpec& spec) {
    allow_attributes(node, {"url"});
    Node url{node.attribute("url").value()};
    url.set_line(at(node.offset_debug()).line);
    spec.source = expand_variables(url, path_, mistakes_).text();
    if (!spec.source.empty() && !Address{spec.source}.is_url()) spec.source = beside(path_, spec.source);
    each_child(node, {"sql"}, [&](pugi::xml_node sql) {
      if (!spec.sql.empty()) fail(sql, "a dataset has one <sql>");
      const auto [text, where] = own_text(sql);
      spec.sql_where = where;
      cut_at_parameters(without_semicolon(text), spec);
    });
  }

  /// Skips quotes and comments, in which a placeholder would be mere text.
  static void cut_at_parameters(std::string_view sql, RollupSpec& spec) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> k_spans{
        {{"$P{", "}"}, {"'", "'"}, {"\"", "\""}, {"`", "`"}, {"--", "\n"}, {"/*", "*/"}}};
    Location where = spec.sql_where;
    spec.sql = {""};
    if (sql.empty()) throw UsageError{where, "the <sql> is empty"};
    while (!sql.empty()) {
      const auto* span = std::ranges::find_if(k_spans, [&](const auto& ends) { return sql.starts_with(ends.first); });
      const std::string_view piece =
          sql.substr(0, span == k_spans.end()
                            ? 1
                            : std::min(sql.find(span->second, span->first.size()), sql.size()) + span->second.size());
      if (piece.starts_with("$P{")) {
        spec.bound.push_back(parse_expression(piece, where));
        spec.sql.emplace_back();
      } else if (piece.starts_with('\'') && contains(piece, "$P{")) {
        throw UsageError{where, "a param is bound as a value, so it cannot stand in quotes", "take the quotes away"};
      } else {
        spec.sql.back() += piece;
      }
      where.line += static_cast<int>(std::ranges::count(piece, '\n'));
      sql.remove_prefix(piece.size());
    }
  }

  RollupSpec dataset(pugi::xml_node node) {
    allow_attributes(node, {"name"});
    RollupSpec spec{at(node.offset_debug()), node.attribute("name").as_string(file_stem(path_).c_str())};
    each_child(node, {"source", "field", "innerfield", "param", "group", "filter"}, [&](pugi::xml_node child) {
      if (is(child, "source")) return source(child, spec);
      if (is(child, "filter")) return spec.filters.push_back(value(child));
      if (!is(child, "group")) return define(child, is(child, "param") ? spec.params : spec.fields);
      const Expression::Form form = spec.groups.emplace_back(plain(child)).form;
      if (form != Expression::Form::field && form != Expression::Form::column)
        fail(child, "a <group> is one $F{field} or source.$F{column}", "move the expression into an innerfield");
    });
    if (!node.child("source").child("sql"))
      fail(node, "the dataset has no query", "add <source><sql>SELECT ...</sql></source>");
    if (!node.child("field")) fail(node, "the dataset has no <field>", "each is a column of the result");
    if (spec.name.size() > 191) fail(node, "the dataset's name is longer than the limit of 191 bytes");
    return spec;
  }

  std::string path_;
  std::vector<std::size_t> line_ends_;
  pugi::xml_document document_;
  Mistakes mistakes_;
};

}  // namespace

bool RollupSpec::aggregates() const {
  return !groups.empty() || std::ranges::any_of(fields, has_aggregate, &Definition::value) ||
         std::ranges::any_of(filters, has_aggregate);
}

std::vector<RollupSpec> read_template(const std::string& path) { return TemplateReader{path}.datasets(); }

bool is_template(const std::string& path) { return lower(path).ends_with(".xml"); }

}  // namespace tidemark
