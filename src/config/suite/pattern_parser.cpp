#include "config/suite/pattern_parser.hpp"

#include "base/document.hpp"
#include "base/files.hpp"
#include "data/place/written_source.hpp"

namespace tidemark {

Pattern load_pattern(const std::string& path) {
  Mistakes mistakes;
  const Node document = expand_variables(read_document(path), path, mistakes);
  mistakes.raise();
  return parse_pattern({document, path, "the pattern"});
}

void read_pattern_check(const Setting& check, const Suite& suite, bool has_source, Leaf& leaf) {
  const Setting setting = check["pattern"];
  const Setting file = setting.node().is_map() ? setting["file"] : setting;
  if (file.given() && setting.node().is_map()) setting.allow_only({"file", "events", "count"});
  PatternCheck read{file.given() ? load_pattern(beside(suite.file, file.text()))
                                 : parse_pattern(setting, {"events", "count"})};

  read.counts_timeouts = setting["count"].given() && setting["count"].choice({"matches", "timeouts"}) == "timeouts";
  if (read.counts_timeouts && !read.pattern.within)
    setting["count"].fail("without 'within', nothing times out", "add one");
  if (setting["events"].given())
    read.events = WrittenSource::parse(setting["events"]).locate(setting["events"].where());
  if (check["metric"].given() && read.events)
    setting["events"].fail("the events are either this file's or the metric's", "keep one");
  if (check["metric"].given())
    read.over = has_source ? Metric::parse_analyzer(check["metric"]) : Metric::parse(check["metric"]);
  if (check["schema"].given() || check["drift"].given()) check.fail("schema and drift each make a check of their own");
  read.reads_history = read.over || (!has_source && !read.events);
  if (!read.reads_history && read.pattern.time_column.empty() && suite.time_column.empty())
    setting.fail("the pattern needs the column that dates each event", "give it a time_column");

  Names steps;
  for (const Step& step : read.pattern.steps) steps.push_back(step.name);
  const std::string name = check["name"].given() ? check["name"].text() : join(steps, ", ");
  leaf.metric = Metric::named((read.counts_timeouts ? "timeouts(" : "matches(") + name + ")");
  leaf.pattern = std::move(read);
}

}  // namespace tidemark
