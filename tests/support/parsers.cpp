#include <algorithm>
#include <fstream>
#include <optional>

#include "base/call.hpp"
#include "base/date_pattern.hpp"
#include "base/document.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/secrets.hpp"
#include "base/written_time.hpp"
#include "base/yaml.hpp"
#include "config/dqdl/spark_sql.hpp"
#include "config/draft/mqe.hpp"
#include "config/suite/rule_checks.hpp"
#include "data/engine/sql_tokens.hpp"
#include "data/files/kinds.hpp"
#include "data/files/row_lines.hpp"
#include "data/files/written_number.hpp"
#include "data/lake/avro_container.hpp"
#include "data/lake/delta_files.hpp"
#include "data/series/json_results.hpp"
#include "data/series/sample_lines.hpp"
#include "data/storage/aws_settings.hpp"
#include "data/storage/s3_replies.hpp"
#include "data/workbook/number_format.hpp"
#include "logic/model/metric.hpp"
#include "logic/model/tags.hpp"
#include "logic/rule/expectation.hpp"
#include "logic/rule/judge.hpp"
#include "logic/strategy/auto/icalendar.hpp"
#include "night/rollup/expression.hpp"
#include "support/parsers.hpp"
#include "support/table_laws.hpp"

namespace tidemark {
namespace {

PlainFile file_with(const std::string& text) {
  static ScratchFolder folder;
  const std::string path = folder.path() + "/input";
  std::ofstream{path, std::ios::binary} << text;
  return {path, path, text, text, true};
}

std::size_t lines_in(const std::string& text) {
  return 1 + static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return c == '\n' || c == '\r'; }));
}

std::size_t height_of(const Expression& node) {
  std::size_t below = 0;
  for (const Expression& argument : node.arguments) below = std::max(below, height_of(argument));
  return below + 1;
}

bool expression_is_shallow(const std::string& text) {
  return height_of(parse_expression(text, {"text", 1})) <= k_max_nesting;
}

bool metric_reads_back(const std::string& text) {
  const Metric metric = Metric::named(text);
  return Metric::named(metric.text()).key() == metric.key();
}

bool argument_reads_back(const std::string& text) {
  const std::optional<Call> call = parse_call("f(" + quote_argument(text) + ")");
  return call && call->arguments.size() == 1 && call->arguments[0].value == text;
}

bool rule_needs_points(const std::string& text) {
  const Node node{text};
  return JudgeRule::parse({node, "", "judge"}).points_needed() > 0;
}

bool expectation_is_ordered(const std::string& text) {
  const Node node{text};
  const Expectation expectation = Expectation::parse({node, "", "expect"}, true);
  return expectation.lower <= expectation.upper;
}

bool duration_is_no_debt(const std::string& text) {
  return parse_duration(text).value_or(Duration{}).nominal() >= Millis{0};
}

bool time_reads_back(const std::string& text) {
  const std::optional<Timestamp> time = parse_written_time(text, {}, DateOrder::day_first);
  const std::string written = time ? iso_time(*time) : "";
  // An offset can move a time out of the years that have four digits.
  return written.find('-') != 4 || parse_written_time(written, {}) == time;
}

bool marks_are_alike(const std::string& text) {
  std::string swapped = text;
  for (char& c : swapped) c = c == '.' ? ',' : c == ',' ? '.' : c;
  return Node{parse_written_number(text, '.').value_or(0)} == Node{parse_written_number(swapped, ',').value_or(0)};
}

bool only_dates_are_filled(const std::string& text) { return has_date(text) || fill_date(text, {}, {}) == text; }

bool json_reads_back(const std::string& text) {
  const Node node = parse_json(text);
  return stored_json(parse_json(stored_json(node))) == stored_json(node);
}

bool yaml_keeps_its_shape(const std::string& text) {
  Mistakes unset;
  const Node node = parse_yaml(text, "text");
  const Node expanded = expand_variables(node, "text", unset);
  return expanded.is_map() == node.is_map() && expanded.is_list() == node.is_list();
}

bool profile_has_plain_keys(const std::string& text) {
  return std::ranges::none_of(aws_section(text, "default"),
                              [](const auto& key) { return contains(key.first + key.second, "\n"); });
}

bool listing_is_whole(const std::string& text) { return !parse_listing(text) || contains(text, "ListBucketResult"); }

bool glob_reads_back(const std::string& text) { return unescape_glob(escape_glob(text)) == text; }

bool rule_reads_back(const std::string& text) {
  const dqdl::Rule rule = dqdl::parse_rule(text, {"text", 1});
  return check_of_rule(dqdl::parse_rule(rule.text, {"text", 1}), RuleRole::rule, {}).name == rule.text;
}

bool ruleset_ends(const std::string& text) {
  Mistakes mistakes;
  const dqdl::Ruleset set = dqdl::parse_ruleset("Rules = [" + text, "text", mistakes);
  return !mistakes.found().empty() || !set.rules.empty() || !set.analyzers.empty();
}

/// Each piece is written a few times at most, however they nest.
bool spark_sql_stays_small(const std::string& text) {
  return dqdl::from_spark_sql(text).size() <= 100 * (text.size() + 1);
}

bool tokens_add_up(const std::string& text) { return join(sql_tokens(text), "") == text; }

bool tag_reads_back(const std::string& text) {
  const Tags tags = parse_tags({text}, "--tag");
  const auto& [key, value] = *tags.begin();
  return parse_tags({replace_all(key, "=", "\\=") + "=" + value}, "--tag") == tags;
}

bool redaction_keeps_json(const std::string& text) {
  return parse_json(redacted(strict_json(Node::List{text, text}))).list().size() == 2;
}

bool table_lies_in_its_file(const std::string& text) {
  Names notices;
  const PlainFile file = file_with(text);
  const Layout layout = find_layout(file, {}, notices);
  const std::vector<std::size_t> lines = lines_of_rows(file.path, layout, Quoting::doubled, {1, 2});
  return !layout.names.empty() && std::ranges::all_of(lines, [&](std::size_t line) {
    return line > layout.skipped + 1 && line <= lines_in(text);
  });
}

bool words_for_none_change_no_kind(const std::string& text) {
  std::vector<Cell> cells;
  const Names texts = split(text, '\n');
  for (const std::string& cell : texts) cells.push_back({cells.size() + 1, cell});
  const Kind kind = guess_kind(cells, {}, {}).kind;
  cells.push_back({cells.size() + 1, "NULL"});
  return guess_kind(cells, {}, {}).kind == kind;
}

bool samples_have_names(const std::string& text) {
  bool all_named = true;
  read_sample_lines(file_with(text),
                    [&](const SeriesSample& sample) { all_named = all_named && !sample.name.empty(); });
  return all_named;
}

/// The text is an entry of each format's list in turn.
bool results_name_their_benchmark(const std::string& text) {
  constexpr std::array k_frames{
      R"({"context": {}, "benchmarks": [{"name": "b", @"real_time": 1}]})",
      R"({"machine_info": {}, "benchmarks": [{"fullname": "b", @"stats": {"mean": 1, "median": 1, "min": 1}}]})",
      R"({"results": [{"command": "b", @"mean": 1}]})",
      R"([{"benchmark": "b", "mode": "avgt", @"primaryMetric": {"score": 1}}])",
      R"({"status": "success", "data": {"resultType": "matrix", "result": [{@"metric": {"benchmark": "b"}}]}})"};
  bool all_named = true;
  Names notices;
  (void)read_json_results(
      file_with(replace_all(k_frames.at(text.size() % k_frames.size()), "@", text)),
      [&](const SeriesSample& sample) {
        all_named = all_named && (sample.name.empty() || contains(text, "metric") || sample.tags.contains("benchmark"));
      },
      notices);
  return all_named;
}

bool counts_minutes(const MqeCondition& condition) {
  if (!condition.count) return condition.parts.size() > 1 && std::ranges::all_of(condition.parts, counts_minutes);
  return condition.count->count >= 1 && std::isfinite(condition.count->threshold.value);
}

bool mqe_counts_minutes(const std::string& text) { return counts_minutes(parse_mqe(text)); }

/// The text is a header's metadata and all that follows it.
bool readable_avro_stays_so(const std::string& text) {
  const std::string once = readable_avro("Obj\x01" + text);
  return readable_avro(once) == once;
}

bool log_is_read_in_order(const std::string& text) {
  const Names commits = files_of_version(split(text, ' '), {}, "table").commits;
  return std::ranges::adjacent_find(commits, std::greater_equal{}) == commits.end();
}

/// The text is a format, and then a number.
bool formats_keep_cells_plain(const std::string& text) {
  const std::string stored = text.substr(text.rfind('|') + 1);
  const std::string cell = spell_number(stored, NumberFormat::written(text), Epoch::of_1900);
  return !parse_number(stored) ? cell == stored
                               : parse_number(cell) || parse_written_time(cell, {}) || contains(cell, ":");
}

bool calendar_is_bounded(const std::string& text) {
  const std::string path = file_with("BEGIN:VCALENDAR\nBEGIN:VEVENT\n" + text + "\nEND:VEVENT\nEND:VCALENDAR\n").path;
  return read_icalendar(path, {}).size() <= 200'000;
}

}  // namespace

namespace {

std::vector<ParserLaw> text_laws() {
  return {
      {"expression",
       {"sum", "a", "(", ")", ",", "'", "1.5", "+", "-", "*", " ", "==", "&&", "!", "#", "$", "\n"},
       expression_is_shallow},
      {"metric",
       {"mean(", "in_range(a, ", "size", "a", ")", ",", "where=", "min=", "max=", "1", "2026-03-09", "\"", "'", "[",
        "]", " "},
       metric_reads_back},
      {"argument", {"a", "\"", "'", ",", "(", ")", "=", "[", "\\", " ", "null"}, argument_reads_back},
      {"judge",
       {"all", "max", "lookup", "kdiff", "(#", "3", "0", ",", ")", ">", "<=", "90", " ", "-"},
       rule_needs_points},
      {"expect",
       {"between ", " and ", ">", "=", "!", "<", "1", "0.5", "%", "26h", "-", " ", "e999"},
       expectation_is_ordered},
      {"duration",
       {"1", "90", ".5", "ms", "s", "m", "h", "d", "w", "mo", "-", " ", "99999999999"},
       duration_is_no_debt},
      {"time",
       {"2026-03-09", "09.03.2026", "9 Mar ", "2026", "T", " ", "14:30", ":05", ".123", "Z", "+01:00", "PM", "/", "3"},
       time_reads_back},
      {"number", {"1", "234", ".", ",", " ", "'", "-", "+", "e3", "0"}, marks_are_alike},
      {"date_pattern", {"{date", "}", ":", "%Y", "%", "/", "*", "a"}, only_dates_are_filled},
      {"json",
       {"[", "]", "{\"a\":", "}", ",", "1", "-", "NaN", "Infinity", "\"NaN\"", "\"", "\\", "null", "e400"},
       json_reads_back},
      {"yaml",
       {"a: ", "- ", "\n",  "  ", "{",    "}",  "[",  "]", ",",   "\"",
        "'",   "b",  "&x ", "*x", "<<: ", "${", ":-", "#", "---", "? "},
       yaml_keeps_its_shape},
      {"sql", {"a", " ", "'", "\"", "--", "/*", "*/", "\n", "$$", "1", "(", "E'", "\\"}, tokens_add_up},
      {"aws profile", {"[default]", "[", "]", "\n", "\r\n", "a", " ", "=", "#", "s3 =\n  "}, profile_has_plain_keys},
      {"listing",
       {"<ListBucketResult>", "</ListBucketResult>", "<Contents>", "</Contents>", "<Size>-1</Size>",
        "<LastModified>x</LastModified>", "<", "&"},
       listing_is_whole},
      {"glob", {"a", "[", "]", "*", "?", "[*]"}, glob_reads_back},
      {"rule",
       {"RowCount ", "ColumnValues \"a\" ", "> ", "in [", "]", "1", "last(2)", "avg(", "(", ")", " and ", " or ", " * ",
        "now()", " where \"a\"", ",", "NULL"},
       rule_reads_back},
      {"ruleset",
       {"RowCount > 1", ",", "]", "[", "(", "\"", "#", "\r\n", "Analyzers = [", "$a", " ", "é"},
       ruleset_ends},
      {"spark sql",
       {"a", " ", "`", "\"", "'", "\\", "(", ")", ",", ".", " not ", " rlike ", " like ", "cast(", "nvl(", "^", "[0]",
        "<=>", "!"},
       spark_sql_stays_small},
      {"tag", {"a", "=", "\\", " ", "ä"}, tag_reads_back},
      {"secret",
       {"postgresql://", "https://", "u", ":", "@", "/", "\"", "\\", "?password=", "host=h ", "password=", " ", ","},
       redaction_keeps_json},
      {"csv",
       {"id", "v", "1", "2.5", ",", ";", "\t", "\n", "\r\n", "\"", " ", "sep=", "Total", "# "},
       table_lies_in_its_file},
      {"kinds",
       {"1", "2,5", "1.234", "007", "NA", "-", " ", "true", "2026-03-09", "03/04/2026", "a", "\n"},
       words_for_none_change_no_kind},
      {"prometheus",
       {"up", "{", "}", "a=", "\"b.c\"", "\"", "=", ",", " 1", " 1773014400000", "\\", "\n", "#", "# TYPE up counter"},
       samples_have_names},
      {"graphite", {"a.b-c", ";", "k=v", "=", " 1", " -1", " nan", " 1773014400", "\n", "#", "\t"}, samples_have_names},
      {"results",
       {R"("params": {"unit": "1"},)", R"("params": 1,)", R"("run_type": "aggregate",)",
        R"("aggregate_name": "median",)", R"("values": [[1, "2"], [1e99, "NaN"]],)", R"("values": [[1, "2"]],)",
        R"("values": [[]],)", R"("exit_codes": [null],)", R"("skipped": true,)", R"("x": NaN,)",
        R"("secondaryMetrics": {"gc": {"score": "NaN"}},)", " "},
       results_name_their_benchmark},
      {"mqe",
       {"sum(a > 1) >= 2", "max(a_percentile) > 1", "sum(", "a", "{_='0,4'}", "{p='", "(", ")", " > ", "==", "1", "0",
        "/", "*", "&&", "||"},
       mqe_counts_minutes},
      {"delta_log",
       {"00000000000000000000", "00000000000000000001", "09223372036854775807", ".json ", ".checkpoint", ".parquet ",
        ".0000000001", " "},
       log_is_read_in_order},
      {"avro_container",
       {"\002\026avro.schema\014\"null\"", "\002\024avro.codec\022zstandard", std::string(1, '\0'), "0123456789abcdef",
        "\x02", "\x01", "\xff", "(\xb5/\xfd"},
       readable_avro_stays_so},
      {"number_format",
       {"yy", "m", "h", "0", "\"", "[", "]", "\\", ";", "|", "45000", ".5", "e300", "-"},
       formats_keep_cells_plain},
      {"icalendar",
       {"DTSTART:20260309T230000Z\n", "DTSTART;VALUE=DATE:20260309\n", "DTEND:", "EXDATE:", "RDATE:", "RECURRENCE-ID:",
        "20260311", ",", "RRULE:FREQ=YEARLY;COUNT=3", "DURATION:P2D", "\n", " ", "END:VEVENT\nBEGIN:VEVENT\n"},
       calendar_is_bounded},
  };
}

}  // namespace

const std::vector<ParserLaw>& parser_laws() {
  static const std::vector<ParserLaw> k_laws = [] {
    std::vector<ParserLaw> laws = text_laws();
    std::ranges::move(table_laws(), std::back_inserter(laws));
    return laws;
  }();
  return k_laws;
}

bool is_kept(const ParserLaw& law, const std::string& text) {
  try {
    return law.holds(text);
  } catch (const Error& refusal) {
    return static_cast<std::size_t>(refusal.where.line) <= lines_in(text) + 1;
  }
}

}  // namespace tidemark
