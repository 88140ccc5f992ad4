// The commands that store, list, try and mark series.

#include "base/files.hpp"
#include "front/app/detect.hpp"
#include "front/app/history.hpp"
#include "front/app/mark.hpp"
#include "front/app/record.hpp"
#include "front/cli/commands.hpp"
#include "front/report/listings.hpp"
#include "front/report/summaries.hpp"

namespace tidemark {
namespace {

class RecordAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--metric", "METRIC", "The values' metric", options_.metric),
                 flag("--value", "NUMBER", "One value, in place of a file", options_.value),
                 flag("--at", "TIME", "The time of values that have none (default for --value: now)", options_.at),
                 added_tags_flag(options_.where.tags), labels_flag(options_.labels)} +
           repository_flags(options_.where) + data_flags(options_.reading);
  }

  Reply run(const Invocation& invocation) override {
    options_.file = invocation.operand(0);
    options_.reading.progress = invocation.progress;
    return {record_output(record_values(options_, invocation.now))};
  }

 private:
  RecordOptions options_;
};

class HistoryAction final : public Action {
 public:
  Flags flags() override {
    return Flags{metrics_flag(options_.metrics), wanted_tags_flag(options_.where.tags),
                 flag("--last", "Only the newest N of each series", options_.last),
                 flag("--events", "List alarm events instead", events_)} +
           repository_flags(options_.where) + range_flags(options_.range);
  }

  Reply run(const Invocation& invocation) override {
    if (events_) return {events_output(stored_events(options_, invocation.now))};
    return {history_output(stored_history(options_, invocation.now))};
  }

 private:
  HistoryOptions options_;
  bool events_ = false;
};

class DetectAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--strategy", "STRATEGY", "As a suite's anomaly", options_.strategy),
                 flag("--judge", "RULE", "As a suite's judge", options_.judge),
                 flag("--window", "MAPPING", "As a suite's window", options_.window),
                 flag("--replay", "Judge each point by earlier ones only, as verify does", options_.replay),
                 metrics_flag(options_.metrics),
                 wanted_tags_flag(options_.where.tags)} +
           repository_flags(options_.where) + range_flags(options_.range) + data_flags(options_.reading);
  }

  Reply run(const Invocation& invocation) override {
    options_.file = invocation.operand(0);
    options_.reading.progress = invocation.progress;
    Detection found = detect(options_, invocation.now);
    const ExitCode code = found.anomalies.empty() ? k_exit_ok : k_exit_found;
    return {detect_output(std::move(found)), code};
  }

 private:
  DetectOptions options_;
};

class MarkAction final : public Action {
 public:
  Flags flags() override {
    return Flags{metrics_flag(options_.metrics),
                 wanted_tags_flag(options_.where.tags),
                 flag("--exact", "Leave out series that have further tags, such as segments", options_.exact),
                 flag("--at", "TIME", "Which points (default: the newest)", options_.at),
                 flag("--note", "TEXT", "Why", options_.note),
                 by_flag(options_.by)} +
           repository_flags(options_.where);
  }

  Reply run(const Invocation& invocation) override {
    options_.mark = parse_mark(choice_of(invocation.operand(0), "mark", {"exclude", "baseline", "retire", "clear"}));
    return {marks_output(mark_points(options_, invocation.now), !options_.mark)};
  }

 private:
  MarkOptions options_;
};

class ReportAction final : public Action {
 public:
  Flags flags() override {
    return Flags{
               flag("--output", "FILE", "Write here, not to standard output", file_), metrics_flag(options_.metrics),
               wanted_tags_flag(options_.where.tags),
               flag("--last", "The newest N points of each series (default: 60, or all from --from)", options_.last)} +
           repository_flags(options_.where) + range_flags(options_.range);
  }

  void settle(OutputOptions& output) const override {
    if (!file_.empty()) output.reports.push_back("html=" + file_);
    if (output.reports.empty() && output.format.empty()) output.format = "html";
  }

  Reply run(const Invocation& invocation) override {
    auto [overview, notices] = stored_overview(options_, invocation.now);
    Page page{.overview = std::move(overview)};
    if (!page.overview.suite.empty()) page.title = page.overview.suite;

    return {page_output(std::move(page), file_, notices)};
  }

 private:
  HistoryOptions options_;
  std::string file_;
};

}  // namespace

ActionPtr record_action() { return std::make_unique<RecordAction>(); }
ActionPtr history_action() { return std::make_unique<HistoryAction>(); }
ActionPtr detect_action() { return std::make_unique<DetectAction>(); }
ActionPtr mark_action() { return std::make_unique<MarkAction>(); }
ActionPtr report_action() { return std::make_unique<ReportAction>(); }

}  // namespace tidemark
