#include "front/report/page_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "logic/model/status.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_columns = 45;
/// A job that stopped long ago must not push all that it found off the grid.
constexpr int k_most_trailing_gaps = 7;

Millis usual_spacing(const std::set<Timestamp>& times) {
  std::vector<Millis> gaps;
  for (auto time = std::next(times.begin()); time != times.end(); ++time) gaps.push_back(*time - *std::prev(time));
  std::ranges::sort(gaps);
  return gaps.empty() ? k_day : gaps[(gaps.size() - 1) / 2];
}

/// That of the runs, unless those are so close that many must share a column.
Duration column_length(const std::set<Timestamp>& times, std::optional<Duration> every) {
  using std::chrono::hours;
  using std::chrono::minutes;
  const Millis span = *times.rbegin() - *times.begin();
  const auto fits = [&](const Duration& length) {
    return length.nominal() >= k_day || span < length.nominal() * k_most_columns;
  };
  if (every && fits(*every)) return *every;
  // A job that starts a little earlier on some days is still daily, and two runs a few days apart are not weekly.
  const Millis spacing = every ? every->nominal() : usual_spacing(times) * 9 / 10;
  if (spacing >= 25 * k_day) return {.months = 1};
  if (spacing >= 6 * k_day && times.size() > 2) return {.days = 7};
  for (const Millis fixed : {Millis{minutes{1}}, {minutes{5}}, {minutes{15}}, {hours{1}}, {hours{6}}}) {
    if (fixed >= spacing && fits({.fixed = fixed})) return {.fixed = fixed};
  }
  return {.days = 1};
}

}  // namespace

GridPeriods::GridPeriods(const std::set<Timestamp>& times, const Overview& overview) : zone_{overview.zone} {
  if (times.empty()) return;
  length_ = column_length(times, overview.every);
  const Timestamp newest = *times.rbegin();
  const Timestamp last =
      std::clamp(overview.due.value_or(newest), newest, zone_.add(newest, length_, k_most_trailing_gaps));
  for (Timestamp inside = last; inside >= *times.begin() && starts_.size() < k_most_columns;
       inside = starts_.back() - k_instant)
    starts_.push_back(zone_.period_start(inside, length_));
  std::ranges::reverse(starts_);
}

std::vector<std::optional<Timestamp>> GridPeriods::speakers(const Statuses& statuses) const {
  std::vector<std::optional<Timestamp>> found(starts_.size());
  for (const auto& [time, status] : statuses) {
    const auto after = static_cast<std::size_t>(std::ranges::upper_bound(starts_, time) - starts_.begin());
    if (after == 0 || (after == starts_.size() && time >= zone_.next_period(starts_.back(), length_))) continue;
    std::optional<Timestamp>& speaker = found[after - 1];
    const std::optional<Status> so_far = speaker ? statuses.at(*speaker) : std::nullopt;
    if (status >= so_far || (status && so_far < Status::warn)) speaker = time;
  }
  return found;
}

std::string GridPeriods::cells(const Statuses& statuses, const std::string& anchor, TimeRange life) const {
  std::string html;
  const std::vector<std::optional<Timestamp>> times = speakers(statuses);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::optional<Timestamp>& time = times[i];
    if (!time) {
      html += life.contains(starts_[i]) ? R"(<td class="gap">–</td>)" : "<td></td>";
      continue;
    }
    const std::optional<Status> status = statuses.at(*time);
    const char* sign = status ? status_sign(*status) : "·";
    const std::string content =
        status < Status::warn ? sign
                              : fmt::format(R"(<a href="#{}" aria-label="{} on {}">{}</a>)",
                                            night_anchor(anchor, *time), status_word(status), zone_.brief(*time), sign);
    html += fmt::format(R"(<td class="{}">{}</td>)", status_word(status), content);
  }
  return html;
}

Node::List GridPeriods::headings() const {
  const char* pattern = length_.months > 0 ? "%b %Y" : length_.days > 0 ? "%b %d" : "%b %d %H:%M";
  Node::List texts;
  for (const Timestamp start : starts_) texts.emplace_back(zone_.format(start, pattern));
  return texts;
}

}  // namespace tidemark
