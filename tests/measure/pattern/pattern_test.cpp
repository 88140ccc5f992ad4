#include "front/cli/run.hpp"
#include "measure/pattern/brute_force.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

/// Each result as its steps' event ids, such as "a=0,1 b=4".
std::multiset<std::string> spelt(const Node& results) {
  std::multiset<std::string> all;
  for (const Node& result : results.list()) {
    Names steps;
    for (const auto& [name, events] : (result["steps"].is_map() ? result["steps"] : result).map()) {
      Names ids;
      for (const Node& event : events.list()) ids.push_back(strict_json(event.is_map() ? event["id"] : event));
      steps.push_back(name + "=" + join(ids, ","));
    }
    std::ranges::sort(steps);
    all.insert(join(steps, " "));
  }
  return all;
}

std::string listed(const Ran& ran, const char* key = "matches") {
  const auto all = spelt(ran.json[key]);
  return join({all.begin(), all.end()}, "; ");
}

/// One event for each letter, a second apart.
Ran match_letters(const std::string& pattern, const std::string& letters, Names more = {}) {
  std::string file = "id,time,type\n";
  for (std::size_t i = 0; i < letters.size(); ++i)
    file += std::to_string(i) + "," + iso_time(day(0) + std::chrono::seconds{i}) + "," + letters[i] + "\n";
  write("e.csv", file);
  write("p.yaml", pattern);
  more.insert(more.begin(), {"match", "p.yaml", "e.csv", "--time-column", "time"});
  return cli(more);
}

Pattern any_pattern() {
  Pattern pattern{.skip = static_cast<Skip>(any::integer(0, 4))};
  if (any::integer(0, 2) > 0) pattern.within = Millis{any::integer(1, 8)};
  for (std::size_t count = any::size(1, 4); pattern.steps.size() < count;) {
    const bool may_forbid = !pattern.steps.empty() && !pattern.steps.back().optional;
    Step step{.contiguity = static_cast<Contiguity>(any::integer(0, may_forbid ? 4 : 2))};
    step.optional = !step.forbids() && any::integer(0, 3) == 0;
    if (!step.forbids() && any::integer(0, 1) == 0) {
      step.least = any::size(1, 2);
      step.most = any::integer(0, 2) == 0 ? k_unbounded : step.least + any::size(0, 2);
      step.inner = static_cast<Contiguity>(any::integer(0, 2));
      step.greedy = step.inner != Contiguity::followed_by_any && any::integer(0, 2) == 0;
    }
    pattern.steps.push_back(step);
  }
  pattern.skip_step = any::size(0, pattern.steps.size() - 1);
  return pattern;
}

TEST_CASE("the automaton finds what brute force finds", "[pattern]") {
  std::size_t compared = 0;
  check_property([&] {
    for (int round = 0; round < 10; ++round) {
      Pattern pattern = any_pattern();
      std::vector<PatternEvent> events(any::size(0, 9));
      Timestamp time = day(0);
      for (std::size_t i = 0; i < events.size(); ++i) {
        events[i] = {time += Millis{any::integer(0, 2)}, 0, static_cast<std::int64_t>(i)};
        for (std::size_t step = 0; step < pattern.steps.size(); ++step) {
          if (any::integer(0, 1) == 0) events[i].bits |= condition_bit(step);
          if (pattern.steps[step].most == k_unbounded && any::integer(0, 5) == 0) events[i].bits |= until_bit(step);
        }
      }
      BruteForce probe{pattern, events};
      if (probe.matches(); probe.has_tie()) pattern.skip = Skip::none;
      const std::set<Assignment> expected = BruteForce{pattern, events}.matches();
      std::vector<Assignment> found;
      Automaton automaton{pattern, false, [&](const Found& match) {
                            found.emplace_back();
                            for (const Taken& event : match.events) found.back().emplace_back(event.row, event.step);
                          }};
      for (int key = 0; key < 2; ++key) {  // The second finds nothing left of the first.
        found.clear();
        for (const PatternEvent& event : events) automaton.feed(event);
        automaton.finish();
        std::ranges::sort(found);
        if (!std::ranges::equal(found, expected)) return false;
      }
      compared += expected.size();
    }
    return true;
  });
  CHECK(compared > 3000);
}

TEST_CASE("match gives Flink's recorded answers", "[pattern][slow]") {
  const Sandbox sandbox;
  for (const Node& one : recorded_cases("flink/patterns.jsonl")) {
    CAPTURE(one["id"]);
    Node pattern = one["pattern"];
    if (pattern["within_ms"].is_number()) pattern.entry("within") = strict_json(pattern["within_ms"]) + "ms";
    pattern.erase("within_ms");
    Names rows;
    for (const Node& event : one["events"].list()) {
      const Node::List& cells = event.list();
      rows.push_back(join({std::to_string(rows.size()), iso_time(from_millis(cells[0].number())), cells[1].text(),
                           cells[2].text(), strict_json(cells[3])},
                          ","));
    }
    std::ranges::reverse(rows);
    write("p.json", strict_json(pattern));
    write("e.csv", "id,time,key,type,value\n" + join(rows, "\n") + "\n");
    const Ran ran = cli({"match", "p.json", "e.csv", "--time-column", "time", "--key", "key", "--timeouts"});
    CHECK((ran.code == 2) == one["error"].is_text());
    CHECK(spelt(ran.json["matches"]) == spelt(one["matches"]));
    std::multiset<std::string> timeouts;
    for (const std::string& each : spelt(one["timeouts"])) {
      if (!timeouts.contains(each) && !spelt(one["matches"]).contains(each)) timeouts.insert(each);
    }
    CHECK(spelt(ran.json["timeouts"]) == timeouts);
  }
}

TEST_CASE("where Flink has a quirk, the written rules hold", "[pattern]") {
  const Sandbox sandbox;
  const auto [why, pattern, letters, expected] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"a greedy last step gives the longest run",
       "{skip: skip_past_last_event, steps: [{name: a, where: type = 'a', times: [1, null], inner: consecutive, "
       "greedy: true}]}",
       "aaaxa", "a=0,1,2; a=4"},
      {"a full greedy loop is not broken",
       "{steps: [{name: a, where: type = 'a', times: [2, 3], greedy: true}, {name: b, where: type = 'b'}]}", "aaaab",
       "a=0,1,2 b=4; a=1,2,3 b=4; a=2,3 b=4"},
      {"a forbidden event cannot complete a match",
       "{steps: [{name: a, where: type = 'a'}, {name: n, contiguity: not_followed_by, where: type = 'b'}, {name: c}]}",
       "ab", ""},
      {"a match is not lost behind an attempt that never ends",
       "{skip: skip_to_next, steps: [{name: a, where: type <> 'b'}, {name: n, contiguity: not_next, where: type = "
       "'y'}, "
       "{name: b, contiguity: next, where: type = 'b'}]}",
       "ayab", "a=2 b=3"},
  }));
  CAPTURE(why);
  CHECK(listed(match_letters(pattern, letters)) == expected);
}

TEST_CASE("with --to, an open window is pending", "[pattern]") {
  const Sandbox sandbox;
  const std::string unpaid = "{within: 3s, steps: [{name: a, where: type = 'a'}, {name: b, where: type = 'b'}]}";
  const auto until = [&](int second) {
    return Names{"--timeouts", "--to", iso_time(day(0) + std::chrono::seconds{second})};
  };
  const Ran open = match_letters(unpaid, "xaxxxb", until(3));
  CHECK(open.code == 0);
  CHECK(listed(open, "pending") == "a=1");
  CHECK(listed(match_letters(unpaid, "xaxxxb", until(4)), "timeouts") == "a=1");
  const std::string absent = replace_all(unpaid, "name: b", "name: b, contiguity: not_followed_by");
  CHECK(listed(match_letters(absent, "xa", until(3))).empty());
  CHECK(listed(match_letters(absent, "xa", until(4))) == "a=1");
}

TEST_CASE("events keep their values, and ties their order in the file", "[pattern]") {
  const Sandbox sandbox;
  write("e.csv",
        "id,at,shop,till,zip,rowid\n3,2026-03-09 10:00,n,1,007,9007199254740993\n1,2026-03-09 10:00,n,1,008,2\n"
        "2,2026-03-09 09:00,n,2,009,3\n4,2026-03-09 09:00,s,1,,4\n");
  write("p.yaml", "{time_column: at, key: [shop, till], steps: [{name: a}, {name: b, contiguity: next}]}");
  const Ran ran = cli({"match", "p.yaml", "e.csv"});
  CHECK(ran.item("matches")["key"] == parse_json(R"({"shop": "n", "till": "1"})"));
  CHECK(listed(ran) == "a=3 b=1");
  CHECK(
      ran.item("matches")["steps"]["a"].list()[0] ==
      parse_json(
          R"({"id": 3, "at": "2026-03-09T10:00:00Z", "shop": "n", "till": 1, "zip": "007", "rowid": "9007199254740993"})"));
  CHECK_SAYS(run({"match", "p.yaml", "e.csv", "--format", "csv"}).out, "match,1,b,2026-03-09T10:00:00Z,1,");
}

TEST_CASE("a faulty pattern or file gets its place and reason", "[pattern]") {
  const Sandbox sandbox;
  CHECK_SAYS(match_letters("steps:\n- name: a\n- {name: b, greedy: true}", "a").said,
             "p.yaml:3: 'greedy' needs 'times'");
  CHECK_SAYS(match_letters("steps:\n- name: a\n- {name: b, where: type =}", "a").said, "p.yaml:3: the condition");
  CHECK_SAYS(match_letters("steps:\n- name: a\n- {name: b, where: typ = 'a'}", "a").said, "did you mean 'type'");
  const Ran exploded = match_letters(
      "{key: type, steps: [{name: many, times: [1, null], inner: combinations}, {name: z, where: id < 0}]}",
      std::string(40, 'a'));
  CHECK(exploded.code == 3);
  CHECK_SAYS(exploded.said,
             "step 'many' makes more than the limit of 100,000 open attempts at once, for the key type=a");
  write("e.csv", "id,time\n1,2026-03-09\n2,\n");
  write("p.yaml", "{time_column: time, steps: [{name: a}]}");
  CHECK_SAYS(cli({"match", "p.yaml", "e.csv"}).said, "row 2 has no time");
}

TEST_CASE("the sample patterns find what their README says, and their counts get a history", "[pattern]") {
  const Sandbox sandbox;
  const std::string folder = project_file("sample-data/events/");
  CHECK(cli({"match", folder + "login.yaml", folder + "logins.csv"}).each("matches", "key") == R"({"user":"u17"})");
  CHECK(cli({"match", folder + "unpaid.yaml", folder + "shop.csv", "--timeouts"}).each("timeouts", "key") ==
        R"({"order":"1003"} {"order":"1005"})");
  const Ran night = cli({"verify", folder + "events.yaml", "--repo", "r.db", "--at", "2026-03-09"});
  CHECK(night.each("checks", "value") == "1 2");
  CHECK_SAYS(night.item("checks")["examples"].list().at(0).text(), "user=u17: fail 3 times");
  CHECK(must({"history", "--repo", "r.db", "--metric", "timeouts(unpaid orders)"}).each("points", "value") == "2");
}

TEST_CASE("a result belongs to the period that decides it, by night and by backfill", "[pattern]") {
  const Sandbox sandbox;
  write("e.csv",
        "t,id,type\n2026-03-01 23:30,1,order\n2026-03-02 09:00,2,order\n2026-03-02 09:10,2,pay\n2026-03-03 "
        "12:00,3,pay\n");
  write("s.yaml",
        "{source: e.csv, time_column: t, checks: [{pattern: {key: id, within: 1h, count: timeouts, steps: "
        "[{name: order, where: type = 'order'}, {name: pay, where: type = 'pay'}]}}]}");
  CHECK(cli({"verify", "s.yaml", "--at", "2026-03-01", "--dry-run"}).each("checks", "value") == "0");
  CHECK(cli({"verify", "s.yaml", "--at", "2026-03-02", "--dry-run"}).each("checks", "value") == "1");
  must({"backfill", "s.yaml"});
  CHECK(must({"history"}).each("points", "value") == "0 1 0");
}

TEST_CASE("a pattern over stored points counts each match once, also a late one", "[pattern]") {
  const Sandbox sandbox;
  write("s.yaml",
        "checks: [{metric: m, pattern: {steps: [{name: low, where: value < 5, times: 2, inner: consecutive}]}}]");
  const auto night = [](int number) { return cli({"verify", "s.yaml", "--at", date(number)}); };
  record_days("m", 0, {9, 1, 1, 9}, {"--tag", "host=a"});
  record_days("m", 0, {9, 1}, {"--tag", "host=b"});
  CHECK(night(3).each("checks", "value") == "1");
  CHECK(night(3).each("checks", "value") == "1");
  record_days("m", 4, {9}, {"--tag", "host=a"});
  CHECK(night(4).code == 0);
  record_days("m", 2, {1}, {"--tag", "host=b"});
  CHECK(night(5).each("checks", "value") == "1");
  CHECK_SAYS(night(6).said, "no new point");
}

TEST_CASE("a pattern sees tonight's verdicts", "[pattern]") {
  const Sandbox sandbox;
  write("p.yaml", "steps: [{name: bad, where: status = 'warn', times: 2, inner: consecutive}]");
  write("s.yaml",
        "{source: d.csv, checks: [{metric: size, pattern: p.yaml}, {metric: size, expect: '> 1', level: warning}]}");
  write("d.csv", "a\n1\n");
  CHECK(cli({"verify", "s.yaml", "--at", date(0)}).each("checks", "status") == "pass warn");
  CHECK(cli({"verify", "s.yaml", "--at", date(1), "--dry-run"}).each("checks", "status") == "fail warn");
  CHECK(cli({"verify", "s.yaml", "--at", date(1)}).each("checks", "status") == "fail warn");
  CHECK(cli({"match", "p.yaml", "--metric", "size"}).each("matches", "time") == iso_time(day(1)));
}

}  // namespace
}  // namespace tidemark
