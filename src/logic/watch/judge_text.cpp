// The signals about how a column's cells are written.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "logic/watch/frequent_signals.hpp"

namespace tidemark {
namespace {

/// On the scale of logarithms: codes of one length fail when they are about a fifth off.
constexpr double k_least_length_noise = 0.03;

struct TextTrait {
  SignalKind signal;
  const char* words;
  double TextSummary::*count;
  Side side;
};

constexpr std::array k_text_traits{
    TextTrait{"padded_share", "has blanks around it", &TextSummary::padded, Side::rise},
    TextTrait{"non_ascii_share", "has letters beyond ASCII", &TextSummary::non_ascii, Side::both},
    TextTrait{"garbled_share", "looks wrongly decoded", &TextSummary::garbled, Side::rise},
    TextTrait{"upper_case_share", "is all in capitals", &TextSummary::upper, Side::rise},
    TextTrait{"lower_case_share", "is all in small letters", &TextSummary::lower, Side::rise},
    TextTrait{"number_share", "is a number", &TextSummary::numeric, Side::both},
};

const std::vector<Frequent>* shapes_of(const ColumnProfile& column) {
  return column.text ? &column.text->shapes : nullptr;
}

void judge_length(const ColumnJudge& judge) {
  const Trace trace = judge
                          .levels([](const ColumnNight& night) {
                            return night.column->text ? std::optional{night.column->text->length} : std::nullopt;
                          })
                          .value();
  // How far the mean of so few cells strays by chance.
  double spread = 0;
  for (const ColumnNight& night : judge.past())
    spread = std::max(spread, night.column->text ? night.column->text->length_spread : 0);
  const LevelScale scale{logarithm, std::max(k_least_length_noise, spread / std::sqrt(judge.column().cells) / 2)};
  judge.add("text_length", trace, level_surprise(trace.past, trace.tonight, scale),
            [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
              return fmt::format("{} is about {} characters long, usually {}", judge.name(), value, usual);
            });
}

}  // namespace

void judge_text(const ColumnJudge& judge) {
  if (!judge.column().text) return;
  judge_length(judge);
  for (const TextTrait& trait : k_text_traits) {
    judge.judge_share(trait.signal, trait.words, trait.side, [&](const ColumnNight& night) -> std::optional<Share> {
      if (!night.column->text) return std::nullopt;
      return Share{*night.column->text.*trait.count, night.column->cells};
    });
  }
  if (!judge.is_of_segment()) judge_frequent(judge, {"new_shape_share", "usual_shape_share", shapes_of, shape_words});
}

}  // namespace tidemark
