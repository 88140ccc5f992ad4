#include "base/written_time.hpp"
#include "base/yaml.hpp"
#include "logic/model/metric.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

Metric metric(const std::string& text) {
  const Node node = parse_flag_value(text, "--metric");
  return Metric::parse({node, "", "metric"});
}

TEST_CASE("a metric has one text however it is written", "[core]") {
  const auto [written, text] = GENERATE(table<std::string, std::string>({
      {"SIZE()", "size"},
      {" uniqueness( a ,b )", "uniqueness(a, b)"},
      {"{type: mean, column: amount, where: \"s = 'paid'\"}", "mean(amount, where=\"s = 'paid'\")"},
      {"histogram(a, max_detail_bins=1000)", "histogram(a)"},
      {"approx_quantile(a, relative_error=0.10, quantile=.5)", "approx_quantile(a, quantile=0.5, relative_error=0.1)"},
      {"compliance(status = 'a, b')", "compliance(predicate=\"status = 'a, b'\")"},
      {"maximum(Price (EUR))", "maximum(\"Price (EUR)\")"},
      {"cpu.idle", "cpu.idle"},
      {"Revenue (EUR)", "Revenue (EUR)"},
  }));
  CHECK(metric(written).text() == text);
}

TEST_CASE("columns are compared without case, and filters and recorded names with it", "[core]") {
  CHECK(metric("mean(Amount)").key() == metric("mean(amount)").key());
  CHECK(metric("size(where=\"a='X'\")").key() != metric("size(where=\"a='x'\")").key());
  CHECK(metric("CPU").key() != metric("cpu").key());
}

TEST_CASE("any metric reads back from its own text", "[core]") {
  check_property([] {
    const auto awkward = [] {
      return "x" + any::text({"a", " ", ",", "(", ")", "\"", "'", "=", "[", "]", "\\", "é", "null"});
    };
    const Node mapping = Node::Map{{"type", "allowed_values"},
                                   {"column", awkward()},
                                   {"values", Node::List{awkward(), awkward()}},
                                   {"where", awkward()}};
    const Metric first = Metric::parse({mapping, "", "metric"});
    const Metric second = Metric::named(first.text());
    return second.columns() == first.columns() && second.where() == first.where() &&
           second.option("values") == first.option("values");
  });
}

TEST_CASE("times are read in all the forms that flags take", "[core]") {
  const Zone berlin{"Europe/Berlin", {}};
  const auto [text, from, to] = GENERATE(table<std::string, std::string, std::string>({
      {"2026-03-29", "2026-03-28T23:00:00Z", "2026-03-29T21:59:59.999Z"},
      {"20260309", "2026-03-08T23:00:00Z", "2026-03-09T22:59:59.999Z"},
      {"yesterday", "2026-06-30T22:00:00Z", "2026-07-01T21:59:59.999Z"},
      {"2026-03-09T10:00+02:00", "2026-03-09T08:00:00Z", ""},
      {"2026-03-09 10:00:00.25", "2026-03-09T09:00:00.250Z", ""},
      {"Mar 9, 2026 12:30 AM", "2026-03-08T23:30:00Z", ""},
      {"1773014400", "2026-03-09T00:00:00Z", ""},
      {"1773014400001", "2026-03-09T00:00:00.001Z", ""},
      {"7d", "2026-06-24T23:30:00Z", ""},
  }));
  const TimeRange range = parse_given_time(text, berlin, at("2026-07-01T23:30:00Z"), {});
  CHECK(iso_time(range.from) == from);
  CHECK(iso_time(range.to) == (to.empty() ? from : to));
}

TEST_CASE("what is no time, or may be several, is refused", "[core]") {
  const std::string text = GENERATE("2026-02-30", "20261301", "03/04/2026", "2026", "2026-03-09T25:00", "soon", "1e99");
  CHECK_REFUSES(at(text), UsageError, "is not a date or time");
}

TEST_CASE("periods tile time, across changes of the clock", "[core]") {
  check_property([] {
    const Zone zone{any::one_of({"UTC", "Europe/Berlin", "America/Santiago", "Asia/Kolkata"}), {}};
    const Duration period =
        parse_duration(any::one_of({"5m", "1h", "6h", "1d", "1w", "1mo", "3mo"})).value_or(Duration{});
    const Timestamp time = at(any::one_of({"2025-03-29", "2025-04-05", "2025-09-06", "2025-10-25"})) +
                           Millis{any::integer(0, 3 * k_day.count())};
    const Timestamp start = zone.period_start(time, period);
    const Timestamp next = zone.next_period(time, period);
    return start <= time && time < next && zone.period_start(start, period) == start &&
           zone.period_start(next - k_instant, period) == start && at(iso_time(time)) == time;
  });
}

TEST_CASE("JSON keeps any text and any number", "[core]") {
  check_property([] {
    const std::string text = any::text({"NaN", "\"", "\\", "-Infinity", "\n", "é", " "});
    const Node node = Node::Map{
        {text, Node::List{text, k_no_value, -k_infinity, static_cast<double>(any::integer(-1000, 1000)) / 7}}};
    return parse_json(stored_json(node)) == node;
  });
  CHECK(strict_json(Node::List{k_no_value, k_infinity, 3}) == "[null,null,3]");
  CHECK_REFUSES(parse_json(std::string(100'000, '[')), Error, "64 levels");
}

TEST_CASE("YAML that expands without end is refused", "[core]") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i)
    bomb += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [" +
            join(Names(8, "*a" + std::to_string(i - 1)), ", ") + "]\n";
  CHECK_REFUSES(parse_yaml(bomb, "s.yaml"), UsageError, "500,000 values");
  CHECK_REFUSES(parse_yaml("a: &a [*a]", "s.yaml"), UsageError, "32 levels");
}

TEST_CASE("a value and its bounds get the digits that tell them apart", "[core]") {
  CHECK(compare_in_words(412, 9400, 11'000).range == "9,400 to 11,000");
  CHECK(compare_in_words(0.9999999, 1, k_infinity).value == "0.9999999");
}

TEST_CASE("the usual form of a time reads as it does with a space before it", "[core]") {
  const Zone zone{"Europe/Berlin", {}};
  check_property([&] {
    std::string text =
        "2026-03-29T02:30:59" + any::one_of({"", ".", ".5", ".123", ".1239"}) + any::one_of({"", "Z", "+01"});
    text[any::size(0, text.size() - 1)] = any::one_of({"0", "1", "6", " ", "x"})[0];
    return parse_written_time(text, zone) == parse_written_time(" " + text, zone);
  });
}

}  // namespace
}  // namespace tidemark
