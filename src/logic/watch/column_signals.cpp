// The signals that every column has, and the choice of its others.

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "logic/watch/column_judge.hpp"

namespace tidemark {
namespace {

/// With fewer cells, a sparse column's kind is an accident, and a full one may well have none by chance.
constexpr double k_cells_to_be_sure = 5;

/// A column that was always empty has begun to be filled when it is in this share of the rows.
constexpr double k_share_of_a_beginning = 0.1;

void judge_completeness(const ColumnJudge& judge) {
  const auto filled = [](const ColumnNight& night) { return Share{night.column->filled, night.table->rows}; };
  const Trace trace = judge.shares(filled).value();
  const Reading& now = trace.tonight;
  const auto was_always = [&](double share) {
    return !trace.past.empty() &&
           std::ranges::all_of(trace.past, [&](const Reading& one) { return one.value == share; });
  };
  if (was_always(0) && !judge.is_of_segment() && now.value >= k_share_of_a_beginning &&
      judge.column().filled >= k_cells_to_be_sure) {
    Signal news = judge.signal("completeness");
    news.finding.reason = Reason::above;
    news.finding.value = now.value;
    return judge.context().sheet.add_news(
        news, now.when->time,
        fmt::format("{} is filled in {} of the rows, and was always empty", judge.name(), percent(now.value)));
  }
  if (trace.past.size() < k_nights_to_learn && was_always(1) && now.value == 0 && now.of >= k_cells_to_be_sure)
    return judge.fail("completeness", Reason::below, 0, judge.name() + " is empty in every row, and was filled in all");
  judge.add("completeness", trace, share_surprise(trace.past, now, Side::fall, Trait::defect),
            [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
              return fmt::format("{} is filled in {} of the rows, usually {}", judge.name(), value, usual);
            });
  judge.judge_added_share("completeness", "is filled", Side::fall, filled);
}

bool shows_its_kind(const ColumnNight& night) {
  return night.column->kind != Kind::empty && night.column->filled >= std::min(k_cells_to_be_sure, night.table->rows);
}

/// True if it has changed.
bool judge_kind(const ColumnJudge& judge) {
  const Kind kind = judge.column().kind;
  const ColumnProfile* before = nullptr;
  std::size_t times_seen = 0;
  const std::span<const ColumnNight> past = judge.since_own_break();
  for (const ColumnNight& night : past) {
    times_seen += night.column->kind == kind ? 1 : 0;
    if (shows_its_kind(night) || night.column->kind == kind) before = night.column;
  }
  // One night of that kind, long ago, was a fault.
  if (times_seen > 1 || (before != nullptr && before->kind == kind)) return false;
  if (before == nullptr || !shows_its_kind(judge.tonight())) return false;
  // Codes that are mostly digits are all digits on some night.
  const bool was_nearly_so = (kind == Kind::number && before->numbers) || (kind == Kind::time && before->times);
  if (before->kind == Kind::text && was_nearly_so) return false;
  judge.fail("kind_changed", Reason::schema_changed, 1,
             fmt::format("{} is of the kind {}, and was {}", judge.name(), kind_name(kind), kind_name(before->kind)));
  return true;
}

/// A column that repeats a part of its night's date.
struct DatePart {
  const char* format;
  int days_later;
};

double cells_with(const ColumnNight& night, const DatePart& part, const Zone& zone) {
  const TextId id = text_id(zone.format(zone.add(night.when->time, {.days = 1}, part.days_later), part.format));
  const auto found = std::ranges::find(night.column->values, id, &Frequent::id);
  return found != night.column->values.end() ? found->count : 0;
}

/// A year or month column is constant for weeks and then jumps, as no history could foretell. True if it is one.
bool judge_date_part(const ColumnJudge& judge) {
  const Zone& zone = judge.context().zone;
  const std::span<const ColumnNight> past = judge.past();
  const auto has_one_main_value = [](const ColumnNight& night) {
    return !night.column->values.empty() && 2 * night.column->values[0].count > night.column->cells;
  };
  if (past.size() < k_nights_to_learn || !std::ranges::all_of(past, has_one_main_value)) return false;
  // A 1 all through January need not be the month, and a counter of days is the day of the month until that ends.
  const auto moves_unlike_a_counter = [](const ColumnNight& before, const ColumnNight& after) {
    if (before.column->values[0].id == after.column->values[0].id) return false;
    const std::optional<NumberSummary>& from = before.column->numbers;
    const std::optional<NumberSummary>& to = after.column->numbers;
    return !from || !to || to->quantiles.median < from->quantiles.median ||
           after.when->day_of_month < before.when->day_of_month;
  };
  const bool has_wrapped = std::ranges::adjacent_find(past, moves_unlike_a_counter) != past.end();
  for (const int days_later : {0, -1, 1}) {
    for (const char* format :
         {"%Y", "%-m", "%m", "%-d", "%d", "%Y%m", "%Y-%m", "%B", "%b", "%A", "%a", "%-V", "%u", "%w"}) {
      const DatePart part{format, days_later};
      const auto follows = [&](const ColumnNight& night) {
        return 2 * cells_with(night, part, zone) > night.column->cells;
      };
      if (!std::ranges::all_of(past, follows) || (!has_wrapped && !follows(judge.tonight()))) continue;
      judge.judge_share("date_part_share", "agrees with the night's date", Side::fall, [&](const ColumnNight& night) {
        return Share{cells_with(night, part, zone), night.column->cells};
      });
      return true;
    }
  }
  return false;
}

}  // namespace

void judge_column(const WatchContext& context, const Topic& topic, const ColumnNight& tonight,
                  std::span<const ColumnNight> past) {
  const ColumnJudge judge{context, topic, tonight, past};
  judge_completeness(judge);
  if ((!judge.is_of_segment() && judge_kind(judge)) || tonight.column->cells == 0 || judge_date_part(judge)) return;
  judge.judge_share("placeholder_share", "is a placeholder such as N/A", Side::rise, [](const ColumnNight& night) {
    return Share{night.column->placeholders, night.column->cells};
  });
  judge_values(judge);
  judge_text(judge);
  judge_times(judge);
  // A date's magnitude says nothing. But a number that looks like a date only tonight is none.
  if (!tonight.column->times || past.empty() || !past.back().column->times) judge_numbers(judge);
}

}  // namespace tidemark
