#include "front/report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "front/report/markup.hpp"

namespace tidemark {
namespace {

constexpr double k_least_left = 54;
constexpr double k_right = 470;
constexpr double k_top = 16;
constexpr double k_bottom = 112;
constexpr std::size_t k_most_drawn = 400;  // About one for each pixel.

/// Short enough for the margin.
std::string axis_number(double value, int digits) {
  for (const auto& [unit, letter] : {std::pair{1e9, "G"}, {1e6, "M"}}) {
    if (std::abs(value) >= unit && std::abs(value) < 1e12) return short_number(value / unit, digits) + letter;
  }
  return std::abs(value) >= 1e12 || (value != 0 && std::abs(value) < 1e-3) ? fmt::format("{:.{}g}", value, digits)
                                                                           : short_number(value, digits);
}

class Chart {
 public:
  Chart(const SeriesReport& report, const Zone& zone) : zone_{zone}, age_words_{age_words_for(report)} {
    auto end = report.nights.end();
    auto begin = std::prev(end, static_cast<std::ptrdiff_t>(std::min(report.nights.size(), k_most_drawn)));
    for (; report.headline && *report.headline < begin->first; --begin) --end;
    nights_.assign(begin, end);
    longest_step_ = usual_step() * 3 / 2;
    for (const auto& [time, night] : nights_) include(night.value);
    // A band that is far from all values must not flatten them.
    const double reach = high_ > low_ ? high_ - low_ : k_infinity;
    const double floor = low_ - reach;
    const double ceiling = high_ + reach;
    for (const auto& [time, night] : has_values() ? nights_ : Nights{}) {
      for (const double bound : {night.lower, night.upper}) {
        if (bound >= floor && bound <= ceiling) include(bound);
      }
    }
    if (!has_values()) return;
    while (digits_ < 15 && low_ != high_ && axis_number(low_, digits_) == axis_number(high_, digits_)) ++digits_;
    // A number that was cut off would read as another.
    for (const double tick : {low_, high_})
      left_ = std::max(left_, 10 + 7 * static_cast<double>(tick_words(tick).size()));
  }

  [[nodiscard]] std::string svg(const std::string& label) const {
    const double base = has_values() ? k_bottom : k_top + 14;
    std::string body = has_values() ? band() + line() + value_axis() : "";
    for (const auto& [time, night] : nights_) body += signs(time, night, base);
    const Timestamp first = nights_.front().first;
    const Timestamp last = nights_.back().first;
    if (first != last) body += text(left_, base + 18, "start", zone_.brief(first));
    body += text(k_right, base + 18, "end", zone_.brief(last));
    return fmt::format(
        R"(<svg role="img" aria-label="{0}" width="480" height="{1}" viewBox="0 0 480 {1}" font-size="11" fill="#666">{2}</svg>)",
        xml_text(label), base + 24, body);
  }

 private:
  using Nights = std::vector<std::pair<Timestamp, JudgedPoint>>;

  void include(double value) {
    if (!std::isfinite(value)) return;
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }
  [[nodiscard]] Millis usual_step() const {
    std::vector<Millis> steps;
    for (std::size_t i = 1; i < nights_.size(); ++i) steps.push_back(nights_[i].first - nights_[i - 1].first);
    std::ranges::sort(steps);
    return steps.empty() ? Millis{0} : steps[(steps.size() - 1) / 2];
  }

  /// Whether a night is missing between this one and the one before it.
  [[nodiscard]] bool follows_gap(std::size_t i) const {
    return i == 0 || i == nights_.size() || nights_[i].first - nights_[i - 1].first > longest_step_;
  }

  [[nodiscard]] bool has_values() const { return low_ <= high_; }

  [[nodiscard]] double x(Timestamp time) const {
    const auto span = static_cast<double>((nights_.back().first - nights_.front().first).count());
    return span == 0 ? k_right
                     : left_ + (k_right - left_) * static_cast<double>((time - nights_.front().first).count()) / span;
  }
  [[nodiscard]] double y(double value) const {
    const double share = value == low_ && value == high_
                             ? 0.5
                             : (value / 2 - low_ / 2) / (high_ / 2 - low_ / 2);  // Halved against overflow.
    return std::clamp(k_bottom - (k_bottom - k_top) * share, k_top - 3, k_bottom + 3);
  }

  static std::string text(double at_x, double at_y, const char* anchor, const std::string& words) {
    return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", at_x, at_y, anchor,
                       xml_text(words));
  }

  [[nodiscard]] std::string tick_words(double value) const {
    return age_words_ != nullptr ? age_words_(value) : axis_number(value, digits_);
  }

  [[nodiscard]] std::string value_axis() const {
    const auto tick = [&](double value) { return text(left_ - 8, y(value) + 4, "end", tick_words(value)); };
    return tick(low_) + (low_ == high_ ? "" : tick(high_));
  }

  /// Each night's own range, as far as halfway to its neighbours.
  [[nodiscard]] std::string band() const {
    std::string path;
    for (std::size_t i = 0; i < nights_.size(); ++i) {
      const auto& [time, night] = nights_[i];
      if (!std::isfinite(night.lower) && !std::isfinite(night.upper)) continue;
      const double from = follows_gap(i) ? x(time) - 4 : (x(nights_[i - 1].first) + x(time)) / 2;
      const double to = follows_gap(i + 1) ? x(time) + 4 : (x(time) + x(nights_[i + 1].first)) / 2;
      const double top = y(std::fmin(night.upper, k_infinity));
      const double bottom = y(std::fmax(night.lower, -k_infinity));
      path += fmt::format("M{0:.0f} {1:.0f}H{2:.0f}V{3:.0f}H{0:.0f}z", from, top - 1, to, bottom + 1);
    }
    return path.empty() ? "" : fmt::format(R"(<path class="band" fill="#3b82c4" opacity=".18" d="{}"/>)", path);
  }

  [[nodiscard]] bool joins_previous(std::size_t i) const {
    return !follows_gap(i) && std::isfinite(nights_[i].second.value) && std::isfinite(nights_[i - 1].second.value);
  }

  [[nodiscard]] std::string line() const {
    std::string joined;
    std::string alone;  // A stroke of no length is a dot.
    for (std::size_t i = 0; i < nights_.size(); ++i) {
      const auto& [time, night] = nights_[i];
      if (!std::isfinite(night.value)) continue;
      const std::string place = fmt::format("{:.0f} {:.1f}", x(time), y(night.value));
      if (joins_previous(i) || joins_previous(i + 1)) {
        joined += (joins_previous(i) ? "L" : "M") + place;
      } else {
        alone += "M" + place + "h0";
      }
    }
    return stroke(joined, 1.6) + stroke(alone, 4.5);
  }

  static std::string stroke(const std::string& path, double width) {
    if (path.empty()) return {};
    return fmt::format(
        R"(<path class="line" fill="none" stroke="#3b82c4" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round" d="{}"/>)",
        width, path);
  }

  /// A failure is a dot, or a cross where it has no value. Without any values, every verdict has a sign.
  [[nodiscard]] std::string signs(Timestamp time, const JudgedPoint& night, double base) const {
    std::string drawn;
    if (!night.marks.empty()) {
      drawn = fmt::format(R"(<path class="mark" stroke="#8b5cf6" stroke-dasharray="3 3" d="M{:.0f} {}V{}"/>)", x(time),
                          k_top - 3, base + 3) +
              text(x(time), k_top - 6, x(time) > k_right - 40 ? "end" : "middle", join(night.marks, ", "));
    }
    if (!night.status || (night.status < Status::warn && has_values())) return drawn;
    const char* colour = night.status > Status::warn    ? "#dc3545"
                         : night.status == Status::warn ? "#d08700"
                         : night.status == Status::pass ? "#2e9e5b"
                                                        : "#8a94a3";
    const std::string title = "<title>" + xml_text(zone_.brief(time) + ": " + night.message) + "</title>";
    if (std::isfinite(night.value) || night.status < Status::warn) {
      return drawn + fmt::format(R"(<circle cx="{:.0f}" cy="{:.1f}" r="{}" fill="{}">{}</circle>)", x(time),
                                 has_values() ? y(night.value) : base - 4, night.status < Status::warn ? 2.5 : 4,
                                 colour, title);
    }
    return drawn + fmt::format(R"(<path stroke="{}" stroke-width="2" d="M{:.0f} {}l8-8m-8 0l8 8">{}</path>)", colour,
                               x(time) - 4, base, title);
  }

  const Zone& zone_;
  AgeWords age_words_;
  Nights nights_;
  Millis longest_step_{0};
  int digits_ = 3;
  double left_ = k_least_left;
  double low_ = k_infinity;
  double high_ = -k_infinity;
};

}  // namespace

AgeWords age_words_for(const SeriesReport& report) {
  static constexpr auto k_length = [](double seconds) {
    constexpr double k_longest = 1e12;
    return format_duration(std::chrono::seconds{std::llround(std::min(std::abs(seconds), k_longest))});
  };
  const Metric metric = Metric::named(report.series.metric);
  if (metric.unit() == Unit::age)
    return [](double seconds) { return k_length(seconds) + (seconds < 0 ? " ahead" : ""); };
  const auto is_it = [&](const char* signal) { return report.series.metric.starts_with(signal); };
  if (std::ranges::none_of(std::array{"newest_age(", "median_age(", "early_age("}, is_it)) return nullptr;
  return [](double seconds) { return k_length(seconds) + (seconds < 0 ? " after" : " before"); };
}

std::string chart_of(const SeriesReport& report, const Zone& zone) {
  return Chart{report, zone}.svg("The history of " + report.series.metric);
}

}  // namespace tidemark
