#include "data/workbook/book.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

namespace tidemark {
namespace {

struct Relation {
  std::string kind;  // The end of its type, such as "worksheet".
  std::string part;
};
using Relations = std::map<std::string, Relation>;  // By id.

/// Parts may have any names. `part` is empty for the archive's own relations.
Relations relations_of(const Archive& archive, const std::filesystem::path& part) {
  const std::string list = part.parent_path() / "_rels" / (part.filename().string() + ".rels");
  Relations relations;
  if (!archive.has(list)) return relations;
  const pugi::xml_document document = archive.read(list);
  for (const pugi::xml_node relation : document.document_element()) {
    const std::filesystem::path target =
        ("/" / part.parent_path() / relation.attribute("Target").value()).lexically_normal();
    relations[relation.attribute("Id").value()] = {std::filesystem::path{relation.attribute("Type").value()}.filename(),
                                                   target.relative_path()};
  }
  return relations;
}

std::optional<std::string> part_of_kind(const Relations& relations, std::string_view kind) {
  for (const auto& [id, relation] : relations) {
    if (relation.kind == kind) return relation.part;
  }
  return std::nullopt;
}

std::vector<NumberFormat> read_formats(const pugi::xml_document& styles) {
  std::map<unsigned, NumberFormat> written;
  for (const pugi::xml_node format : child_named(styles.document_element(), "numFmts"))
    written[format.attribute("numFmtId").as_uint()] = NumberFormat::written(format.attribute("formatCode").value());
  std::vector<NumberFormat> formats;
  for (const pugi::xml_node style : child_named(styles.document_element(), "cellXfs")) {
    const unsigned id = style.attribute("numFmtId").as_uint();
    formats.push_back(written.contains(id) ? written[id] : NumberFormat::built_in(id));
  }
  return formats;
}

/// XML cannot hold control characters, so they stand as _x000D_. An underscore is escaped where it would look so.
std::string unescaped(std::string_view text) {
  constexpr std::size_t k_length = 7;
  std::string plain;
  for (std::size_t at = 0; (at = text.find("_x")) != std::string_view::npos;) {
    const std::string_view escape = text.substr(at, k_length);
    unsigned code = 0;
    const bool is_escape = escape.size() == k_length && escape.ends_with('_') &&
                           std::from_chars(&escape[2], &escape.back(), code, 16).ptr == &escape.back() &&
                           (code < 0xD800 || code > 0xDFFF);
    plain.append(text.substr(0, at))
        .append(is_escape ? pugi::as_utf8(std::wstring(1, static_cast<wchar_t>(code)).c_str()) : "_x");
    text.remove_prefix(at + (is_escape ? k_length : 2));
  }
  return plain.append(text);
}

/// The column and the row.
std::pair<std::size_t, std::size_t> place_of_cell(std::string_view reference) {
  constexpr std::size_t k_most_letters = 4;
  std::size_t column = 0;
  std::size_t at = 0;
  for (; at < std::min(reference.size(), k_most_letters) && reference[at] >= 'A' && reference[at] <= 'Z'; ++at)
    column = column * 26 + static_cast<std::size_t>(reference[at] - 'A' + 1);
  std::size_t row = 0;
  std::from_chars(reference.data() + at, reference.data() + reference.size(), row);
  return {column, row};
}

}  // namespace

CellRange CellRange::parse(std::string_view reference) {
  const auto [first_column, first_row] = place_of_cell(reference);
  const auto [last_column, last_row] = place_of_cell(reference.substr(reference.find(':') + 1));
  return {first_column, first_row, last_column, last_row};
}

std::vector<CellRange> rows_of_totals(const Archive& archive, const Book::Sheet& sheet) {
  std::vector<CellRange> totals;
  for (const auto& [id, relation] : relations_of(archive, sheet.part)) {
    if (relation.kind != "table") continue;
    const pugi::xml_document document = archive.read(relation.part);
    CellRange range = CellRange::parse(document.document_element().attribute("ref").value());
    range.first_row = range.last_row;
    if (document.document_element().attribute("totalsRowCount").as_uint() > 0) totals.push_back(range);
  }
  return totals;
}

std::string text_of_string(pugi::xml_node string) {
  std::string text;
  for (const pugi::xml_node child : string) {
    if (local_name(child.name()) == "t") text += child.child_value();
    if (local_name(child.name()) == "r") text += child_named(child, "t").child_value();
  }
  return unescaped(text);
}

Book read_book(const Archive& archive, const std::string& name) {
  const Error no_workbook{{name},
                          "this is a zip archive, or a spreadsheet of another kind than .xlsx",
                          "unpack it, or save it as .xlsx or CSV"};
  const std::optional<std::string> main_part = part_of_kind(relations_of(archive, ""), "officeDocument");
  if (!main_part || !main_part->ends_with(".xml")) throw Error{no_workbook};
  const pugi::xml_document document = archive.read(*main_part);
  const pugi::xml_node workbook = document.document_element();
  if (local_name(workbook.name()) != "workbook") throw Error{no_workbook};
  Relations relations = relations_of(archive, *main_part);
  Book book{.epoch =
                child_named(workbook, "workbookPr").attribute("date1904").as_bool() ? Epoch::of_1904 : Epoch::of_1900};
  book.wants_computing = child_named(workbook, "calcPr").attribute("fullCalcOnLoad").as_bool();
  for (const pugi::xml_node sheet : child_named(workbook, "sheets")) {
    const Relation& relation =
        relations[sheet.find_attribute([](pugi::xml_attribute one) { return local_name(one.name()) == "id"; }).value()];
    if (relation.kind == "worksheet")
      book.sheets.push_back({sheet.attribute("name").value(), relation.part,
                             contains(lower(sheet.attribute("state").value()), "hidden")});
  }
  if (const auto styles = part_of_kind(relations, "styles")) book.formats = read_formats(archive.read(*styles));
  if (const auto strings = part_of_kind(relations, "sharedStrings"))
    archive.each(*strings, "sst", "si",
                 [&](pugi::xml_node string) { book.shared_strings.push_back(text_of_string(string)); });
  return book;
}

}  // namespace tidemark
