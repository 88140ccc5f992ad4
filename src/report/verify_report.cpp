#include "report/verify_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/mistakes.hpp"
#include "core/status.hpp"
#include "core/tags.hpp"
#include "core/time.hpp"
#include "report/page.hpp"
#include "report/terminal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_failures = 50;
constexpr std::size_t k_most_others = 40;
constexpr std::array k_badges{"pass ", "learn", "WARN ", "FAIL ", "ERROR"};

Node check_node(const CheckResult& check) {
  Node node = Node::Map{{"suite", check.suite},
                        {"name", check.name},
                        {"metric", check.series.metric},
                        {"tags", tags_to_node(check.series.tags)},
                        {"time", iso_time(check.time)},
                        {"status", status_name(check.status)},
                        {"value", check.value},
                        {"lower", check.lower},
                        {"upper", check.upper},
                        {"history_points", check.history_points},
                        {"message", check.message + (check.next_step.empty() ? "" : "; " + check.next_step)}};
  node.entry("file") = check.where.file;
  if (check.where.line > 0) node.entry("line") = check.where.line;
  if (check.broken_rows > 0) node.entry("broken_rows") = check.broken_rows;
  if (!check.examples.empty()) node.entry("examples") = Node::List{check.examples.begin(), check.examples.end()};
  return node;
}

/// Says once, in the last line, what all the checks have in common, and with each check only the rest.
class VerifyText {
 public:
  VerifyText(const VerifyResult& result, bool colour)
      : result_{result}, colour_{colour}, shared_tags_{result.checks.at(0).series.tags} {
    for (const CheckResult& check : result.checks) {
      shared_tags_ = common_tags(std::move(shared_tags_), check.series.tags);
      one_suite_ = one_suite_ && check.suite == result.checks[0].suite;
      one_time_ = one_time_ && check.time == result.checks[0].time;
    }
  }

  [[nodiscard]] std::string checks() const {
    std::vector<const CheckResult*> failing;
    std::vector<const CheckResult*> others;
    for (const CheckResult& check : result_.checks) {
      // A source that cannot be read is one message on standard error, not one for each check.
      const bool said =
          std::ranges::any_of(result_.errors, [&](const Error& error) { return full_message(error) == check.message; });
      if (!said) (check.status >= Status::warn ? failing : others).push_back(&check);
    }
    for (auto* group : {&failing, &others}) std::ranges::stable_sort(*group, std::greater{}, &CheckResult::status);
    std::string text;
    for (std::size_t i = 0; i < std::min(failing.size(), k_most_failures); ++i) text += failure(*failing[i]);
    if (failing.size() > k_most_failures)
      text += fmt::format("and {} more; --format csv lists all\n\n", failing.size() - k_most_failures);
    return text + brief(others);
  }

  [[nodiscard]] std::string summary(const VerifyOptions& options) const {
    std::vector<Status> statuses;
    for (const CheckResult& check : result_.checks) statuses.push_back(check.status);
    Tags context = merged(options.labels, shared_tags_);
    if (one_suite_ && has_tags(context, {{"dataset", result_.checks[0].suite}})) context.erase("dataset");
    Names heading{one_suite_ ? result_.checks[0].suite : "", one_time_ ? result_.checks[0].local_time : "",
                  format_tags(context)};
    std::erase(heading, "");
    return fmt::format("{}{}{}{}\n", printable(join(heading, " ")), heading.empty() ? "" : ": ",
                       count_statuses(statuses, colour_), options.dry_run ? " (dry run, nothing saved)" : "");
  }

 private:
  [[nodiscard]] std::string badge(const CheckResult& check) const {
    return paint(k_badges.at(static_cast<std::size_t>(check.status)), check.status, colour_);
  }

  [[nodiscard]] std::string title(const CheckResult& check) const {
    Tags own = check.series.tags;
    std::erase_if(own, [&](const auto& tag) {
      return shared_tags_.contains(tag.first) || (tag.first == "dataset" && tag.second == check.suite);
    });
    return printable((one_suite_ ? "" : check.suite + ": ") + check.name +
                     (own.empty() ? "" : " [" + format_tags(own) + "]"));
  }

  [[nodiscard]] std::string failure(const CheckResult& check) const {
    std::string text =
        fmt::format("{}  {}{}\n", badge(check), title(check), one_time_ ? "" : " at " + check.local_time);
    Names lines{check.message, sparkline(check.recent_values)};
    lines.insert(lines.end(), check.examples.begin(), check.examples.end());
    lines.push_back(check.next_step);
    for (const std::string& line : lines) text += line.empty() ? "" : "       " + printable(line) + "\n";
    return text + "\n";
  }

  [[nodiscard]] std::string brief(std::vector<const CheckResult*> checks) const {
    const std::size_t hidden = checks.size() - std::min(checks.size(), k_most_others);
    checks.resize(checks.size() - hidden);
    std::size_t width = 0;
    for (const CheckResult* check : checks)
      width = std::max(width, std::min<std::size_t>(44, code_points(title(*check))));
    std::string text;
    for (const CheckResult* check : checks)
      text += fmt::format("{}  {:<{}}  {}\n", badge(*check), title(*check), width, printable(check->message));
    if (hidden > 0) text += fmt::format("and {} more; --format csv lists all\n", hidden);
    return text.empty() ? text : text + "\n";
  }

  const VerifyResult& result_;
  bool colour_;
  Tags shared_tags_;
  bool one_suite_ = true;
  bool one_time_ = true;
};

}  // namespace

Output verify_output(Verification verification, const VerifyOptions& options, std::optional<Status> fail_on) {
  VerifyResult& result = verification.result;
  Node::List checks;
  for (const CheckResult& check : result.checks) checks.push_back(check_node(check));
  Output output{
      .document = Node::Map{{"status", status_name(result.status)},
                            {"time", iso_time(result.time)},
                            {"repository_created", result.repository_created},
                            {"labels", tags_to_node(options.labels)}},
      .rows = "checks",
      .columns = {"time", "suite", "name", "metric", "status", "value", "lower", "upper", "history_points", "message"},
      .notices = result.notices,
      .errors = result.errors};
  output.document.entry("checks") = std::move(checks);
  output.document.entry("fail_on") = fail_on ? status_name(*fail_on) : "never";
  Page page{.reports = std::move(verification.reports), .zone = {result.timezone, {}}};
  if (result.checks.front().suite == result.checks.back().suite) page.title = result.checks.front().suite;
  output.page = std::make_shared<Page>(std::move(page));
  output.text = [kept = std::move(result), options](bool colour) {
    const VerifyText text{kept, colour};
    return text.checks() + text.summary(options);
  };
  return output;
}

}  // namespace tidemark
