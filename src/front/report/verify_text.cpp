#include "front/report/verify_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "front/report/incident_report.hpp"
#include "front/report/terminal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_incidents = 50;
constexpr std::size_t k_most_further_checks = 4;
constexpr std::size_t k_most_examples = 3;
constexpr std::size_t k_most_others = 40;
constexpr std::size_t k_widest_title = 44;
/// With a prompt, and room for some lines to wrap.
constexpr std::size_t k_screen_lines = 20;

using Results = std::vector<const CheckResult*>;

std::string and_more(std::size_t count) { return fmt::format("and {} more; --format csv lists all", count); }

/// Says once, in the last line, what all the checks have in common, and with each check only the rest.
class VerifyText {
 public:
  VerifyText(const Verification& verification, bool colour)
      : verification_{verification},
        checks_{verification.checks},
        colour_{colour},
        shared_tags_{checks_.at(0).series.tags} {
    for (const ShownCheck& check : checks_) {
      shared_tags_ = common_tags(std::move(shared_tags_), check.series.tags);
      one_suite_ = one_suite_ && check.suite == checks_[0].suite;
      one_time_ = one_time_ && check.time == checks_[0].time;

      Results& group = check.incident.empty() ? others_ : by_incident_[check.incident];
      group.insert(check.leads ? group.begin() : group.end(), &check);
    }
    std::ranges::stable_sort(others_, std::greater{}, &CheckResult::status);
  }

  [[nodiscard]] std::string body() const {
    const std::vector<ShownIncident>& incidents = verification_.incidents;
    std::string text;
    for (const ShownIncident& incident : std::span{incidents}.first(std::min(incidents.size(), k_most_incidents)))
      text += incident_heading(incident, verification_.runs.size() > 1, colour_) + checks_of(incident) +
              incident_footing(incident) + "\n";
    if (incidents.size() > k_most_incidents) text += and_more(incidents.size() - k_most_incidents) + "\n\n";
    const std::vector<ShownIncident>& resolved = verification_.resolved;
    for (const ShownIncident& incident : std::span{resolved}.first(std::min(resolved.size(), k_most_further_checks)))
      text += incident_heading(incident, verification_.runs.size() > 1, colour_);
    if (resolved.size() > k_most_further_checks)
      text +=
          fmt::format("and {} more; tidemark incidents --all lists them\n", resolved.size() - k_most_further_checks);
    if (!resolved.empty()) text += "\n";

    const auto used = static_cast<std::size_t>(std::ranges::count(text, '\n'));
    // What is wrong must not scroll away behind what is right, which the last line counts anyway.
    if (!incidents.empty() && used + others_.size() + 2 > k_screen_lines) return text;
    return others_.empty() ? text : text + brief(others_, k_most_others) + "\n";
  }

  [[nodiscard]] std::string summary(const VerifyOptions& options) const {
    std::vector<Status> statuses;
    for (const CheckResult& check : checks_) statuses.push_back(check.status);
    Tags context = merged(options.labels, shared_tags_);
    if (one_suite_ && has_tags(context, {{"dataset", checks_[0].suite}})) context.erase("dataset");
    Names heading{one_suite_ ? checks_[0].suite : "", one_time_ ? checks_[0].local_time : "", format_tags(context)};
    std::erase(heading, "");
    const auto acknowledged = std::ranges::count(checks_, true, &CheckResult::is_acknowledged);
    return fmt::format("{}{}{}{}{}\n", printable(join(heading, " ")), heading.empty() ? "" : ": ",
                       count_statuses(statuses, colour_),
                       acknowledged > 0 ? fmt::format(" ({} acknowledged)", acknowledged) : "",
                       options.dry_run ? " (dry run, nothing saved)" : "");
  }

 private:
  [[nodiscard]] std::string title(const CheckResult& check) const {
    Tags own = check.series.tags;
    std::erase_if(own, [&](const auto& tag) {
      return shared_tags_.contains(tag.first) || (tag.first == "dataset" && tag.second == check.suite);
    });
    return printable((one_suite_ ? "" : check.suite + ": ") + check.name +
                     (own.empty() ? "" : " [" + format_tags(own) + "]"));
  }

  /// The one that says it best in full, and a line for each of the next few.
  [[nodiscard]] std::string checks_of(const ShownIncident& incident) const {
    Results checks = by_incident_.at(incident.view.incident.id);
    // A source that cannot be read is one message on standard error, not one for each check.
    if (incident.view.lead().reason == Reason::unreadable)
      return fmt::format("{}  it could not be read, so no check was evaluated\n", badge(Status::error, colour_));
    const CheckResult& lead = *checks[0];
    std::string text =
        fmt::format("{}  {}{}\n", badge(lead.status, colour_), title(lead), one_time_ ? "" : " at " + lead.local_time) +
        indented(lead.message);
    checks.erase(checks.begin());
    std::ranges::stable_sort(checks, std::greater{}, &CheckResult::status);
    if (incident.view.is_answered()) return text + brief(checks, k_most_further_checks);
    text += indented(sparkline(lead.recent_values));
    const auto with_rows = std::ranges::find_if(checks, [&](const CheckResult* one) {
      return !one->examples.empty() && has_tags(one->series.tags, lead.series.tags);  // Another table's would mislead.
    });
    const Names& examples = lead.examples.empty() && with_rows != checks.end() ? (*with_rows)->examples : lead.examples;
    const std::size_t most = checks.empty() ? examples.size() : k_most_examples;
    for (const std::string& example : std::span{examples}.first(std::min(examples.size(), most)))
      text += indented(example);
    return text + brief(checks, k_most_further_checks);
  }

  [[nodiscard]] std::string brief(Results checks, std::size_t most) const {
    const std::size_t hidden = checks.size() - std::min(checks.size(), most);
    checks.resize(checks.size() - hidden);
    std::size_t width = 0;
    for (const CheckResult* check : checks)
      width = std::max(width, std::min(k_widest_title, code_points(title(*check))));
    std::string text;
    for (const CheckResult* check : checks) {
      text += fmt::format("{}  {:<{}}  {}\n", badge(check->status, colour_), title(*check), width,
                          printable(check->message));
    }
    return text + indented(hidden > 0 ? and_more(hidden) : "");
  }

  const Verification& verification_;
  const std::vector<ShownCheck>& checks_;
  bool colour_;
  Tags shared_tags_;
  bool one_suite_ = true;
  bool one_time_ = true;
  std::map<std::string, Results> by_incident_;
  Results others_;
};

}  // namespace

std::string verify_text(const Verification& verification, const VerifyOptions& options, bool colour) {
  const VerifyText text{verification, colour};
  return text.body() + text.summary(options);
}

}  // namespace tidemark
