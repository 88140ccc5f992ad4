#include "support/table_laws.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/files.hpp"
#include "base/yaml.hpp"
#include "config/odcs/terms.hpp"
#include "data/lake/deleted_rows.hpp"
#include "data/lake/lake.hpp"
#include "data/workbook/sheet.hpp"
#include "support/packed_files.hpp"

namespace tidemark {
namespace {

std::string law_folder() {
  static ScratchFolder folder;
  return folder.path();
}

std::string put_file(const std::string& name, const std::string& content) {
  const std::filesystem::path path = law_folder() + "/" + name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream{path, std::ios::binary} << content;
  return path;
}

/// The text stands within a larger one, so the line of a refusal says nothing.
template <bool (*Law)(const std::string&)>
bool holds_or_refuses(const std::string& text) {
  try {
    return Law(text);
  } catch (const Error&) {
    return true;
  }
}

bool sheet_stays_text(const std::string& text) {
  const std::string book = put_file("book.xlsx", workbook_bytes({{"s", text}}));
  (void)write_sheet_as_csv({book, book, "", ""}, law_folder() + "/sheet.csv");
  return !is_utf8(text) || contains(text, "&#") || is_utf8(read_file(law_folder() + "/sheet.csv", 2000));
}

bool vector_holds_what_it_counts(const std::string& text) {
  const DeletedRows rows = DeletedRows::parse(framed_bitmap(framed(vector_bytes({1}).substr(0, 16) + text), 0));
  return !rows.contains(1) || rows.count() > 0;
}

bool has_sound_snapshot(const char* table, LakeFormat format) {
  static Engine engine;
  const LakeSnapshot snapshot = read_snapshot(engine, law_folder() + "/" + table, format, {.bounded_column = "a"});
  return std::ranges::none_of(snapshot.columns, [](const LakeColumn& column) { return column.type.empty(); }) &&
         std::ranges::all_of(snapshot.files, [](const LakeFile& file) { return file.size >= 0; });
}

bool delta_commit_gives_a_snapshot(const std::string& text) {
  put_file(
      "delta/_delta_log/00000000000000000000.json",
      R"({"protocol": {"minReaderVersion": 1}, "metaData": {"schemaString": "{\"fields\": [{\"name\": \"a\", \"type\": \"date\"}]}"}})");
  put_file("delta/_delta_log/00000000000000000001.json", text);
  return has_sound_snapshot("delta", LakeFormat::delta);
}

bool iceberg_gives_a_snapshot(const std::string& fields, const std::string& entry) {
  put_file("iceberg/metadata/m.avro", manifest_bytes({entry}));
  put_file(
      "iceberg/metadata/v1.metadata.json",
      R"({"format-version": 3, "location": "/t", "current-snapshot-id": 1, "partition-spec": [{"source-id": 1, "transform": "identity"}],
               "snapshots": [{"snapshot-id": 1, "manifests": ["/t/metadata/m.avro"]}], "schema": {"fields": [)" +
          fields + "]}}");
  return has_sound_snapshot("iceberg", LakeFormat::iceberg);
}

bool iceberg_schema_gives_a_snapshot(const std::string& text) {
  return iceberg_gives_a_snapshot(text, ManifestEntry{.path = "/t/d", .content = 2, .equality_ids = {2}}.bytes());
}

bool iceberg_entry_gives_a_snapshot(const std::string& text) {
  return iceberg_gives_a_snapshot(R"({"id": 1, "name": "a", "type": "date"})", text);
}

bool contract_terms_have_tests(const std::string& text) {
  const odcs::Contract contract{
      parse_yaml("apiVersion: v3.1.0\nschema: [{name: t, properties: [{name: a, " + text + "}]}]", "c"), "c"};
  const odcs::Terms terms = odcs::terms_of({contract, contract.objects().at(0)});
  return std::ranges::none_of(terms.found, [](const odcs::Term& term) { return term.expectations.empty(); });
}

}  // namespace

std::vector<ParserLaw> table_laws() {
  return {
      {"workbook",
       {"<row>", R"(<row r="9">)", "</row>", "<c>", R"(<c r="ZZ3" s="1">)", R"(<c t="s">)", R"(<c t="inlineStr">)",
        R"(<c t="d">)", "</c>", "<v>1</v>", "<f>A1</f>", "<is><t>_x000D_é</t></is>",
        R"(</sheetData><mergeCells><mergeCell ref="A1:B2"/></mergeCells><sheetData>)"},
       holds_or_refuses<sheet_stays_text>},
      {"deletion_vector",
       {vector_bytes({1, 2}).substr(16), ";0", "\x01", std::string(2, '\0'), "\xff"},
       holds_or_refuses<vector_holds_what_it_counts>},
      {"delta_commit",
       {R"({"add": {"path": "a%20b", "size": 1)", R"({"remove": {"path": "a")", R"(, "stats": "{}")",
        R"(, "partitionValues": {"a": "1"})",
        R"(, "deletionVector": {"storageType": "i", "pathOrInlineDv": "00000", "sizeInBytes": 4, "cardinality": 1})",
        R"(, "deletionVector": {"storageType": "u", "pathOrInlineDv": "ab", "cardinality": 1})",
        R"({"sidecar": {"path": "s")", "}}\n"},
       holds_or_refuses<delta_commit_gives_a_snapshot>},
      {"iceberg_schema",
       {R"({"id": 2, "name": "a", "type": )", "\"long\"", "\"decimal(9, 2)\"", R"({"type": "struct", "fields": [)",
        R"({"type": "list", "element": )", R"(, "initial-default": {})", R"(, "initial-default": "1")", "}", "]", ","},
       holds_or_refuses<iceberg_schema_gives_a_snapshot>},
      {"iceberg_manifest",
       {ManifestEntry{.path = "/t/d"}.bytes(), avro_text("PARQUET"), avro_long(0), avro_long(1), avro_long(2)},
       holds_or_refuses<iceberg_entry_gives_a_snapshot>},
      {"contract",
       {"logicalType: date, ", "required: true, ", "logicalTypeOptions: {", "minimum: 1", "format: u8", "quality: [{",
        "metric: nullValues, ", "query: x, ", "mustBeBetween: [1, 2]", "relationships: [{to: t.a",
        "properties: [{name: b", "}", "]", ", "},
       holds_or_refuses<contract_terms_have_tests>}};
}

}  // namespace tidemark
