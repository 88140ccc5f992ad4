#include <fmt/format.h>

#include <filesystem>

#include "base/json.hpp"
#include "data/engine/engine.hpp"
#include "support/fixtures.hpp"
#include "support/packed_files.hpp"

namespace tidemark {
namespace {

std::size_t write_parquet(const std::string& path, const std::string& select, const std::string& ids = "{}") {
  write(path, "");
  Engine{}.run(
      fmt::format("COPY ({}) TO '{}' (FORMAT parquet{})", select, path, ids == "{}" ? "" : ", FIELD_IDS " + ids));
  return std::filesystem::file_size(path);
}

std::string values_in_table(const Names& metrics) {
  Names words{"analyze", "t"};
  for (const std::string& metric : metrics) words.insert(words.end(), {"--metric", metric});
  const Ran ran = cli(words);
  return ran.code == 0 ? ran.each("metrics", "value") : ran.said;
}

void commit_delta(int version, const Node::List& actions) {
  std::string lines;
  for (const Node& action : actions) lines += stored_json(action) + "\n";
  write(fmt::format("t/_delta_log/{:020}.json", version), lines);
}

Node::List delta_start(const std::string& fields, const std::string& mapping = "none",
                       const Node::List& partitions = {}) {
  return {Node::Map{{"protocol", Node::Map{{"minReaderVersion", 3}}}},
          Node::Map{{"metaData", Node::Map{{"schemaString", R"({"fields": [)" + fields + "]}"},
                                           {"partitionColumns", partitions},
                                           {"configuration", Node::Map{{"delta.columnMapping.mode", mapping}}}}}}};
}

Node file_action(const char* kind, const std::string& path, const Node& vector = {}, const Node& partition = {}) {
  return Node::Map{{kind, Node::Map{{"path", path},
                                    {"size", std::filesystem::file_size("t/" + path)},
                                    {"deletionVector", vector},
                                    {"partitionValues", partition}}}};
}

Node stored_vector(const std::vector<int>& rows, const std::string& folder) {
  // The UUID is all zeros.
  write("t/" + folder + "/deletion_vector_00000000-0000-0000-0000-000000000000.bin", "\1" + framed(vector_bytes(rows)));
  return Node::Map{{"storageType", "u"},
                   {"pathOrInlineDv", folder + std::string(20, '0')},
                   {"offset", 1},
                   {"cardinality", rows.size()}};
}

TEST_CASE("a Delta table's deletion vectors take their rows out, in each version and in an incremental run", "[lake]") {
  const Sandbox sandbox;
  write_parquet("t/a.parquet", "SELECT range AS n FROM range(10000)");
  write_parquet("t/b.parquet", "SELECT 100000 AS n");
  Node::List start = delta_start(R"({"name": "n", "type": "long"})");
  start.insert(start.end(), {file_action("add", "a.parquet"), file_action("add", "b.parquet")});
  commit_delta(0, start);
  write("s.yaml", "source: t\nincremental: true\nchecks: [{metric: size}]");
  CHECK(must({"verify", "s.yaml"}).each("checks", "value") == "10001");

  const Node first = stored_vector({0, 9999}, "ab");
  commit_delta(1, {file_action("add", "a.parquet", first), file_action("remove", "a.parquet")});
  CHECK(values_in_table({"size", "minimum(n)", "sum(n)"}) == "9999 1 50085001");
  CHECK(must({"verify", "s.yaml"}).each("checks", "value") == "9999");
  CHECK_SAYS(cli({"analyze", "t/a*.parquet", "--metric", "size"}).said, "has deleted rows");

  commit_delta(2, {file_action("remove", "a.parquet", first),
                   file_action("add", "a.parquet", stored_vector({0, 1, 9999}, "cd"))});
  // As a later part of a checkpoint has it.
  commit_delta(3, {file_action("remove", "a.parquet", first)});
  CHECK(values_in_table({"size", "minimum(n)"}) == "9998 2");

  const std::string path = "t/cd/deletion_vector_00000000-0000-0000-0000-000000000000.bin";
  std::string bytes = read_file(path, 1);
  bytes[bytes.size() - 6] ^= 1;
  write(path, bytes);
  CHECK_SAYS(values_in_table({"size"}), "wrong checksum");
  std::filesystem::remove(path);
  CHECK_SAYS(values_in_table({"size"}), "is missing");
}

TEST_CASE("a Delta table's columns are found by their physical names or ids", "[lake]") {
  const Sandbox sandbox;
  const std::string mapping = GENERATE("name", "id");
  // The columns have traded names since, and one was dropped and added anew.
  write_parquet("t/a.parquet",
                mapping == "id" ? "SELECT 1 AS x, 20 AS y, 300 AS c" : "SELECT 1 AS a, 20 AS b, 300 AS c",
                mapping == "id" ? "{x: 1, y: 2, c: 3}" : "{}");
  const auto field = [](const char* name, int id, const char* physical) {
    return fmt::format(
        R"({{"name": "{}", "type": "long", "metadata": {{"delta.columnMapping.id": {}, "delta.columnMapping.physicalName": "{}"}}}})",
        name, id, physical);
  };
  Node::List start =
      delta_start(join({field("b", 1, "a"), field("a", 2, "b"), field("c", 4, "col-4"), field("day", 5, "col-5")}, ","),
                  mapping, {"day"});
  start.push_back(file_action("add", "a.parquet", {}, Node::Map{{"col-5", "7"}}));
  commit_delta(0, start);
  CHECK(values_in_table({"sum(a)", "sum(b)", "completeness(c)", "sum(day)"}) == "20 1 0 7");
}

void commit_iceberg(const std::vector<ManifestEntry>& entries, bool is_partitioned) {
  Names records;
  for (const ManifestEntry& entry : entries) records.push_back(entry.bytes());
  write("t/metadata/m.avro", manifest_bytes(records));
  const std::string spec = is_partitioned ? R"([{"source-id": 2, "transform": "identity"}])" : "[]";
  write("t/metadata/v1.metadata.json", R"json({"format-version": 3, "location": "s3://old/t", "current-snapshot-id": 1,
    "snapshots": [{"snapshot-id": 1, "manifests": ["s3://old/t/metadata/m.avro"]}], "current-schema-id": 1,
    "schemas": [{"schema-id": 0, "fields": [{"id": 9, "name": "dropped", "type": "long"}]},
                {"schema-id": 1, "fields": [{"id": 1, "name": "n", "type": "long"}, {"id": 2, "name": "shop", "type": "string"},
                                            {"id": 3, "name": "fee", "type": "decimal(9, 2)", "initial-default": "0.50"}]}],
    "partition-spec": )json" + spec + "}");
}

ManifestEntry entry_of(const std::string& name, const std::string& select, const std::string& ids,
                       ManifestEntry entry) {
  entry.path = "s3://old/t/" + name;
  entry.size = write_parquet("t/" + name, select, ids);
  return entry;
}

TEST_CASE("an Iceberg table's delete files reach only older rows of their partition", "[lake]") {
  const Sandbox sandbox;
  const std::string rows = "SELECT nullif(range, 0) AS n, range * 10 AS dropped FROM range(5)";
  const std::string ids = "{n: 1, dropped: 9}";
  std::vector entries{entry_of("a.parquet", rows, ids, {.partition = "a"}),
                      entry_of("b.parquet", rows, ids, {.partition = "b"}),
                      entry_of("later.parquet", rows, ids, {.sequence = 2, .partition = "a"})};
  const auto size_and_sum = [&](bool is_partitioned = true) {
    commit_iceberg(entries, is_partitioned);
    return values_in_table({"size", "sum(n)"});
  };
  CHECK(size_and_sum() == "15 30");
  CHECK(values_in_table({"sum(fee)", "count_distinct(shop)"}) == "7.5 2");

  entries.push_back(entry_of("equal.parquet", "FROM (VALUES (4), (NULL)) AS gone(renamed)", "{renamed: 1}",
                             {.sequence = 2, .content = 2, .partition = "a", .equality_ids = {1}}));
  CHECK(size_and_sum() == "13 26");
  CHECK(size_and_sum(false) == "11 22");

  entries.push_back(entry_of("old.parquet", "SELECT 30 AS dropped", "{dropped: 9}",
                             {.sequence = 3, .content = 2, .partition = "a", .equality_ids = {9}}));
  CHECK(size_and_sum() == "11 20");

  entries.push_back(entry_of("places.parquet", "SELECT 's3://old/t/b.parquet' AS file_path, 1 AS pos", "{}",
                             {.content = 1, .partition = "b"}));
  CHECK(size_and_sum() == "10 19");

  write("t/v.puffin", framed(vector_bytes({1, 2})));
  entries.push_back({.path = "s3://old/t/v.puffin",
                     .sequence = 4,
                     .content = 1,
                     .referenced_file = "s3://old/t/b.parquet",
                     .rows = 2});
  CHECK(size_and_sum() == "9 17");

  std::filesystem::remove("t/equal.parquet");
  CHECK_SAYS(size_and_sum(), "is missing");
}

}  // namespace
}  // namespace tidemark
