// The signals that every column has, and the choice of its others.

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "logic/watch/column_judge.hpp"

namespace tidemark {
namespace {

/// With fewer cells, a sparse column's kind is an accident, and a full one may well have none by chance.
constexpr double k_cells_to_be_sure = 5;

void judge_completeness(const ColumnJudge& judge) {
  const Trace trace =
      judge.shares([](const ColumnNight& night) {
             return Share{night.column->filled, night.table->rows};
           })
          .value();
  const auto was_full = [](const Reading& one) { return one.value == 1; };
  if (trace.past.size() < k_nights_to_learn && !trace.past.empty() && std::ranges::all_of(trace.past, was_full) &&
      trace.tonight.value == 0 && trace.tonight.of >= k_cells_to_be_sure)
    return judge.fail("completeness", Reason::below, 0, judge.name() + " is empty in every row, and was filled in all");
  judge.add(
      "completeness", trace, share_surprise(trace.past, trace.tonight, Side::fall, Trait::defect),
      [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
        return fmt::format("{} is filled in {} of the rows, usually {}", judge.name(), value, usual);
      },
      Trait::defect);
}

bool shows_its_kind(const ColumnNight& night) {
  return night.column->kind != Kind::empty &&
         night.column->filled >= std::min(k_cells_to_be_sure, night.table->rows);
}

/// True if it has changed.
bool judge_kind(const ColumnJudge& judge) {
  const Kind kind = judge.column().kind;
  const ColumnProfile* before = nullptr;
  for (const ColumnNight& night : judge.past()) {
    if (night.column->kind == kind) return false;
    if (shows_its_kind(night)) before = night.column;
  }
  if (before == nullptr || !shows_its_kind(judge.tonight())) return false;
  // Codes that are mostly digits are all digits on some night.
  const bool was_nearly_so =
      (kind == Kind::number && before->numbers) || (kind == Kind::time && before->times);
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
  const bool was_constant = std::ranges::all_of(
      past, [&](const ColumnNight& night) { return night.column->values[0].id == past[0].column->values[0].id; });
  for (const int days_later : {0, -1, 1}) {
    for (const char* format :
         {"%Y", "%-m", "%m", "%-d", "%d", "%Y%m", "%Y-%m", "%B", "%b", "%A", "%a", "%-V", "%u", "%w"}) {
      const DatePart part{format, days_later};
      const auto follows = [&](const ColumnNight& night) {
        return 2 * cells_with(night, part, zone) > night.column->cells;
      };
      // A 1 all through January need not be the month.
      if (!std::ranges::all_of(past, follows) || (was_constant && !follows(judge.tonight()))) continue;
      judge.judge_share("date_part_share", "agrees with the night's date", Side::fall, Trait::content,
                        [&](const ColumnNight& night) {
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
  judge.judge_share("placeholder_share", "is a placeholder such as N/A", Side::rise, Trait::defect,
                    [](const ColumnNight& night) {
                      return Share{night.column->placeholders, night.column->cells};
                    });
  judge_values(judge);
  judge_text(judge);
  judge_times(judge);
  // A date's magnitude says nothing. But a number that looks like a date only tonight is none.
  if (!tonight.column->times || past.empty() || !past.back().column->times) judge_numbers(judge);
}

}  // namespace tidemark
