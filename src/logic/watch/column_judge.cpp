#include "logic/watch/column_judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace tidemark {

namespace {

/// Whether most rows share one value that changes from night to night, as the day's temperature does.
bool is_nightly_value(std::span<const ColumnNight> past) {
  std::size_t changes = 0;
  for (std::size_t i = 1; i < past.size(); ++i) {
    const ColumnProfile& before = *past[i - 1].column;
    const ColumnProfile& after = *past[i].column;
    if (before.values.empty() || after.values.empty()) continue;
    changes += 2 * after.values[0].count > after.cells && after.values[0].id != before.values[0].id ? 1 : 0;
  }
  return 2 * changes > past.size();
}

}  // namespace

ColumnJudge::ColumnJudge(const WatchContext& context, const Topic& topic, const ColumnNight& tonight,
                         std::span<const ColumnNight> past)
    : context_{context},
      topic_{topic},
      tonight_{tonight},
      past_{past},
      breaks_{context.lessons.breaks(topic)},
      is_nightly_value_{is_nightly_value(past)} {}

Signal ColumnJudge::signal(SignalKind kind) const {
  return {kind,
          topic_,
          {.history_points = past_.size(), .columns = {name()}},
          is_of_segment() ? Family::parts : Family::columns};
}

bool ColumnJudge::is_gross(double count, double of) {
  constexpr double k_least_share = 0.2;
  constexpr double k_fewest_cells = 10;
  return count >= std::max(k_fewest_cells, k_least_share * of);
}

std::span<const ColumnNight> ColumnJudge::since_own_break() const {
  const auto own = std::find_if(breaks_.rbegin(), breaks_.rend(), [](const Break& at) { return at.is_own; });
  if (own == breaks_.rend()) return past_;
  return {std::ranges::lower_bound(past_, own->time, {}, [](const ColumnNight& night) { return night.when->time; }),
          past_.end()};
}

std::optional<Trace> ColumnJudge::shares(const ReadShare& read) const {
  const std::optional<Share> now = read(tonight_);
  if (!now || now->of == 0) return std::nullopt;
  Trace trace{.tonight = {tonight_.when, now->count / now->of, now->of, breaks_}, .words = percent};
  trace.past.reserve(past_.size());
  for (const ColumnNight& night : past_) {
    if (const auto then = read(night); then && then->of > 0)
      trace.past.push_back({night.when, then->count / then->of, then->of});
  }
  return trace;
}

std::optional<Trace> ColumnJudge::levels(const ReadLevel& read) const {
  const std::optional<double> now = read(tonight_);
  if (!now) return std::nullopt;
  Trace trace{.tonight = {tonight_.when, *now, 0, breaks_},
              .words = [](double value) { return short_number(value, 4); }};
  trace.past.reserve(past_.size());
  for (const ColumnNight& night : past_) {
    if (const std::optional<double> then = read(night)) trace.past.push_back({night.when, *then});
  }
  return trace;
}

void ColumnJudge::judge_share(SignalKind kind, const Message& words, Side side, const ReadShare& read,
                              const ShareOptions& options) const {
  std::optional<Trace> trace = shares(read);
  if (!trace) return;
  const auto say = [&](const std::string& value, const std::string& usual) {
    return Message{name() + " "} + words + fmt::format(" in {} of its cells, usually {}", value, usual);
  };
  const Reading& now = trace->tonight;
  const bool had_any = std::ranges::any_of(trace->past, [](const Reading& then) { return then.value > 0; });
  if (trace->past.size() < k_nights_to_learn) {
    if (kind->nature == Nature::defect && !trace->past.empty() && !had_any && is_gross(now.value * now.of, now.of))
      fail(kind, Reason::above, now.value, say(percent(now.value), percent(0)));
    return;
  }
  if (options.is_event) trace->forget_breaks();
  // That a temperature happens to be whole tonight is one piece of evidence, however many rows repeat it.
  const bool was_seen = had_any && std::ranges::any_of(trace->past, [](const Reading& then) { return then.value < 1; });
  if (is_nightly_value_ && was_seen && kind->trait == Trait::content && column().numbers)
    trace->tonight.of = std::min(now.of, column().distinct);
  Surprise surprise = share_surprise(trace->past, now, side, options.has_vanished ? Trait::defect : kind->trait);
  if (options.most_score && surprise.score > 0) surprise.score = std::min(surprise.score, options.most_score());
  add(kind, *trace, surprise, [&](Signal& signal, const std::string& value, const std::string& usual) {
    if (options.subject != nullptr) {
      signal.finding.subject = options.subject->id;
      signal.is_suspect = options.subject->text && is_sentinel(*options.subject->text);
    }
    return say(value, usual);
  });
  if (kind->trait == Trait::defect || kind.is("zero_share")) judge_added_share(kind, words, side, read);
}

void ColumnJudge::judge_added_share(SignalKind kind, const Message& words, Side side, const ReadShare& read) const {
  if (tonight_.column_before == nullptr) return;
  std::optional<Trace> trace = shares([&](const ColumnNight& night) -> std::optional<Share> {
    if (!night.extends_sample_before()) return std::nullopt;
    const std::optional<Share> now = read(night);
    const std::optional<Share> before = read({night.when, night.table_before, night.column_before});
    if (!now || !before || now->of <= before->of) return std::nullopt;
    return Share{std::clamp(now->count - before->count, 0.0, now->of - before->of), now->of - before->of};
  });
  if (!trace) return;
  add(kind, *trace, share_surprise(trace->past, trace->tonight, side, kind->trait),
      [&](Signal& signal, const std::string& value, const std::string& usual) {
        if (side == Side::rise && signal.finding.value == 1) signal.finding.nature = Nature::defect;
        return Message{name() + " "} + words +
               fmt::format(" in {} of the rows that were added, usually {}", value, usual);
      });
}

void ColumnJudge::add(SignalKind kind, const Trace& trace, const Surprise& surprise,
                      const SignalSheet::Words& words) const {
  context_.sheet.add(signal(kind), trace, surprise, words);
}

void ColumnJudge::fail(SignalKind kind, Reason reason, double value, Message message) const {
  Signal found = signal(kind);
  found.finding.reason = reason;
  found.finding.value = value;
  found.is_suspect = true;
  context_.sheet.add_decided(std::move(found), Status::fail, std::move(message));
}

}  // namespace tidemark
