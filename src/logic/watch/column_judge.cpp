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
    : context_{context}, topic_{topic}, tonight_{tonight}, past_{past}, is_nightly_value_{is_nightly_value(past)} {}

Signal ColumnJudge::signal(const char* signal_name) const {
  return {.name = signal_name,
          .topic = topic_,
          .columns = {name()},
          .family = is_of_segment() ? Family::parts : Family::columns};
}

std::optional<Trace> ColumnJudge::shares(const ReadShare& read) const {
  const std::optional<Share> now = read(tonight_);
  if (!now || now->of == 0) return std::nullopt;
  Trace trace{.tonight = {tonight_.when, now->count / now->of, now->of}, .words = percent};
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
  Trace trace{.tonight = {tonight_.when, *now}, .words = [](double value) { return short_number(value, 4); }};
  trace.past.reserve(past_.size());
  for (const ColumnNight& night : past_) {
    if (const std::optional<double> then = read(night)) trace.past.push_back({night.when, *then});
  }
  return trace;
}

void ColumnJudge::judge_share(const char* signal_name, const Message& words, Side side, Trait trait,
                              const ReadShare& read, const std::function<double()>& most_score) const {
  std::optional<Trace> trace = shares(read);
  if (!trace) return;
  // That a temperature happens to be whole tonight is one piece of evidence, however many rows repeat it.
  const bool was_seen = std::ranges::any_of(trace->past, [](const Reading& then) { return then.value > 0; }) &&
                        std::ranges::any_of(trace->past, [](const Reading& then) { return then.value < 1; });
  if (is_nightly_value_ && was_seen && trait == Trait::content && column().numbers)
    trace->tonight.of = std::min(trace->tonight.of, column().distinct);
  Surprise surprise = share_surprise(trace->past, trace->tonight, side, trait);
  if (most_score && surprise.score > 0) surprise.score = std::min(surprise.score, most_score());
  add(
      signal_name, *trace, surprise,
      [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
        return Message{name() + " "} + words + fmt::format(" in {} of its cells, usually {}", value, usual);
      },
      trait);
}

void ColumnJudge::add(const char* signal_name, const Trace& trace, const Surprise& surprise,
                      const SignalSheet::Words& words, Trait trait) const {
  Signal found = signal(signal_name);
  found.trait = trait;
  context_.sheet.add(std::move(found), trace, surprise, words);
}

void ColumnJudge::fail(const char* signal_name, Reason reason, double value, Message message) const {
  Signal found = signal(signal_name);
  found.reason = reason;
  found.value = value;
  context_.sheet.add_decided(std::move(found), Status::fail, std::move(message));
}

}  // namespace tidemark
