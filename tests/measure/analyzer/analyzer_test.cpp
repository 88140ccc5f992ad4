#include "data/place/written_source.hpp"
#include "measure/analyzer/measure.hpp"
#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

bool agrees(const Node& got, const Node& expected, double slack) {
  if (expected.is_map()) {
    return got.map().size() == expected.map().size() && std::ranges::all_of(expected.map(), [&](const auto& entry) {
             return agrees(got[entry.first], entry.second, slack);
           });
  }
  if (expected.is_list())
    return std::ranges::equal(got.list(), expected.list(),
                              [&](const Node& a, const Node& b) { return agrees(a, b, slack); });
  const double number = expected.is_text() ? parse_number(expected.text()).value_or(0) : expected.number();
  return near(got.number(), number, slack) || (!(std::abs(number) < 1e308) && std::isnan(got.number()));
}

/// Deequ's table, in each engine that is at hand.
std::vector<Source> recorded_orders() {
  static const std::vector<Source> k_sources = [] {
    std::vector<Source> sources{{Files{project_file("tests/recorded/deequ/orders.csv")}}};
    for (const std::string& kind : with_adbc({"postgres", "trino"})) {
      WrittenSource written{.table = "orders"};
      written.move_to(fresh_database(kind));
      sources.push_back(written.locate({}));
      load_table(
          written.path, "orders",
          {"order_id bigint", "customer_id bigint", "quantity bigint", "amount double", "discount double",
           "balance bigint", "reading double", "version bigint", "category text", "region text", "order_date date",
           "is_gift boolean", "email text", "url text", "note text", "mixed text", "unused text"},
          sources[0].location());
    }
    return sources;
  }();
  return k_sources;
}

TEST_CASE("analyzers give Deequ's answers, all in one run", "[analyzer][adbc]") {
  std::vector<Request> requests;
  Node::List cases;
  for (const Node& one : recorded_cases("deequ/analyzers.jsonl")) {
    if (!one["approximate"].is_null() && one["analyzer"]["type"] != "approx_count_distinct") continue;
    try {
      requests.push_back({Metric::parse({one["analyzer"], "", "analyzer"})});
      cases.push_back(one);
    } catch (const UsageError&) {
      CHECK(one["error"].is_text());
    }
  }
  Engine engine;
  Dataset data{engine, GENERATE(from_range(recorded_orders()))};
  CAPTURE(data.name());
  const std::vector<Measured> results = Measurer{data, {}}.measure(requests);
  REQUIRE(cases.size() > 250);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Measurement& got = results[i].at({});
    CAPTURE(cases[i], got.value, got.structure, results[i].error.value_or(Error{{}, ""}).what());
    if (cases[i]["error"].is_text()) {
      CHECK((results[i].error || !got.defined()));
      continue;
    }
    const double slack = !cases[i]["approximate"].is_null()               ? 0.15 * got.value
                         : contains(requests[i].metric.text(), "reading") ? 1e-6
                                                                          : 1e-12;
    CHECK_FALSE(results[i].error);
    CHECK(agrees(got.structure.is_null() ? Node{got.value} : got.structure, cases[i]["value"], slack));
  }
}

TEST_CASE("every analyzer in the catalog can be measured, but for the sketch", "[analyzer]") {
  Names implemented;
  for (const auto family : {row_analyzers(), numeric_analyzers(), frequency_analyzers(), histogram_analyzers(),
                            table_analyzers(), across_analyzers(), cast_analyzers(), offence_analyzers()}) {
    for (const Analyzer& analyzer : family) implemented.emplace_back(analyzer.type);
  }
  implemented.emplace_back("kll_sketch");
  CHECK(std::ranges::is_permutation(implemented, analyzer_types()));
}

TEST_CASE("a segment has the value that a filter for it gives", "[analyzer]") {
  const Names metrics{"size(",
                      "mean(amount,",
                      "kurtosis(amount,",
                      "uniqueness(customer_id,",
                      "entropy(category,",
                      "count_distinct(email,",
                      "exact_quantile(amount, quantile=0.3,",
                      "mutual_information(category, is_gift,",
                      "histogram(category,",
                      "histogram_binned(amount, bin_count=4,",
                      "distribution(amount,",
                      "custom_sql(SELECT max(amount) FROM data,"};
  std::vector<Request> requests;
  for (const std::string& start : metrics) {
    requests.push_back({Metric::named(start + " where=\"true\")"), {"region"}});
    requests.push_back({Metric::named(start + " where=\"region IS NULL\")")});
  }
  Engine engine;
  Dataset data{engine, GENERATE(from_range(recorded_orders()))};
  CAPTURE(data.name());
  const std::vector<Measured> results = Measurer{data, {}}.measure(requests);
  for (std::size_t i = 0; i < results.size(); i += 2) {
    CAPTURE(requests[i].metric.text());
    REQUIRE(results[i].groups.size() == 4);
    const Measurement& segment = results[i].at({.segment = {""}});
    const Measurement& filtered = results[i + 1].at({});
    CHECK(
        (segment.structure.is_null() ? near(segment.value, filtered.value) : segment.structure == filtered.structure));
  }
}

TEST_CASE("the short forms count the rows that keep them", "[analyzer]") {
  const Sandbox sandbox;
  write("d.csv",
        "id,n,s,mail,url,ref\n1,1,a,a.b@x.org,https://x.org/a?b,1\n2,5.0,b,a@x,x.org,2\n2,9,c,a "
        "b@x.org,ftp://x,9\n,,,,,\n,2,,,,\n");
  write("other.csv", "key\n1\n2\nunknown\n");
  const auto [metric, share] = GENERATE(table<std::string, double>({
      {"allowed_values(s, values=[a, b])", 0.75},
      {"allowed_values(n, values=[1.0, 5])", 0.5},
      {"in_range(n, min=2, max=5)", 0.5},
      {"valid_email(mail)", 0.5},
      {"valid_url(url)", 0.75},
      {"primary_key(id)", 0.25},
      {"primary_key(id, s)", 0.75},
      {"foreign_key(ref, references=other.csv, key=key)", 0.75},
      {"approx_quantile(n, quantile=0.5)", 2},
  }));
  CAPTURE(metric);
  CHECK(must({"analyze", "d.csv", "--metric", metric}).item("metrics")["value"] == share);
}

TEST_CASE("a large key is proved unique only if it is", "[analyzer]") {
  const Sandbox sandbox;
  std::string rows = "id,padding\n";
  for (int i = 0; i < 40'000; ++i) rows += std::to_string(i) + ",so that the file is not a small one\n";
  const auto [last, twins] =
      GENERATE(table<std::string, double>({{"40000", 0}, {"39999", 2}, {"134217728", 0}, {"0.25", 0}}));
  write("d.csv", rows + last + ",x\n");
  CHECK(must({"analyze", "d.csv", "--metric", "duplicate_row_count(id)"}).item("metrics")["value"] == twins);
  CHECK_SAYS(cli({"analyze", "d.csv", "--metric", "size", "--by", "id"}).said, "limit of 10,000 segments");
}

TEST_CASE("values that DuckDB cannot group within the memory limit are counted in parts", "[analyzer]") {
  const Sandbox sandbox;
  Engine{}.run("COPY (SELECT 'k' || (i % 900000) AS id, i % 2 AS g FROM range(1000000) t(i)) TO 'd.parquet'");
  Engine tight{{.memory_limit = "30MB", .threads = 2}};
  REQUIRE_THROWS_WITH(
      tight.run("SELECT sum(n) FROM (SELECT count(*) AS n FROM 'd.parquet' GROUP BY id)"),
      Catch::Matchers::Predicate<std::string>([](const auto& said) { return contains(said, "alloc"); }));
  Names words{"analyze", "d.parquet", "--metric", "uniqueness(id)", "--metric", "entropy(id)", "--threads", "2"};
  if (GENERATE(false, true)) words.insert(words.end(), {"--by", "g"});
  const Node roomy = must(words).json["metrics"];
  words.insert(words.end(), {"--memory-limit", "30MB"});
  const Ran parted = must(words);
  CHECK(parted.item("metrics")["value"] == 0.8);
  CHECK(std::ranges::equal(parted.json["metrics"].list(), roomy.list(), [](const Node& a, const Node& b) {
    return a["tags"] == b["tags"] && agrees(a["value"], b["value"], 1e-12);
  }));
}

TEST_CASE("one row in the far future does not keep data fresh", "[analyzer]") {
  const Sandbox sandbox;
  write("d.csv", "t,v\n2026-03-01 00:00,1\n2099-01-01,1\n");
  CHECK(must({"analyze", "d.csv", "--metric", "freshness(t)", "--at", "2026-03-02"}).each("metrics", "value") ==
        "86400");
}

}  // namespace
}  // namespace tidemark
