#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "logic/model/aspect.hpp"
#include "logic/model/nature.hpp"
#include "logic/watch/past/breach.hpp"
#include "logic/watch/summary.hpp"

namespace tidemark {

/// What a share is of, which decides how small a change is worth a failure.
enum class Trait {
  defect,   ///< No sound row has it, as with a garbled cell. Where none had, about 2% fail.
  content,  ///< Sound rows may come to have it, as with a 0 or a new category. Where none had, about 10% fail.
};

/// When a shift is so large that it is a defect.
enum class Gravity {
  never,
  half_lost,    ///< It has fallen to about half, or less.
  emptied,      ///< Likewise, or it had been flawless.
  other_unit,   ///< It is many times as large or small.
  mixed_units,  ///< Some of the cells are.
  took_over,    ///< It is true of all cells, or of most where it was true of none or the other way round.
  sentinel,     ///< Its value is one that stands for none, such as -999.
  stale         ///< It is a period older, where each night had brought newer times.
};

/// How to find the cells that a signal is about.
struct CellTest {
  enum class Of { nothing, cell, number, text };
  enum class Form {
    share,    ///< The signal is the share of the cells for which the test holds.
    size,     ///< It is the geometric mean of what `sql` gives.
    extreme,  ///< Hardly a cell lies beyond it.
    decile    ///< A tenth of them do.
  };
  Of of = Of::nothing;
  Form form = Form::share;
  const char* sql = nullptr;                  ///< Of {0}.
  const char* pattern = nullptr;              ///< Or else one that the text has,
  bool (*holds)(std::string_view) = nullptr;  ///< or a test that only this program can make.
};

/// All that is known of one signal, but how it is read off a profile.
struct SignalRow {
  std::string_view name;  ///< That of its metric, and so part of the stored format.
  Aspect aspect = Aspect::values;
  Nature nature = Nature::shift;
  Gravity gravity = Gravity::never;
  Trait trait = Trait::content;
  CellTest cells{};
};

namespace signal_table {

using enum Nature;
using enum Gravity;
using Of = CellTest::Of;
using Form = CellTest::Form;
constexpr Aspect k_values = Aspect::values;

inline constexpr std::array k_rows{
    SignalRow{"size", Aspect::rows, shift, half_lost},
    SignalRow{"repeated_data", Aspect::rows, defect},
    SignalRow{"repeated_rows", Aspect::repeated_rows, defect, never, Trait::defect},
    SignalRow{"changed_rows", Aspect::rows, shift, never, Trait::defect},
    SignalRow{"column_exists", Aspect::structure, defect},
    SignalRow{"kind_changed", Aspect::structure, defect},

    SignalRow{"key_rows", Aspect::keys},
    SignalRow{"key_value"},
    SignalRow{"missing_keys", Aspect::keys, shift, never, Trait::defect},
    SignalRow{"new_keys", Aspect::keys, shift, never, Trait::defect},
    SignalRow{"repeated_keys", Aspect::keys, defect},

    SignalRow{"completeness", k_values, shift, emptied, Trait::defect, {Of::cell, Form::share, "{0} IS NOT NULL"}},
    SignalRow{"placeholder_share", k_values, defect, never, Trait::defect, {.of = Of::text, .holds = is_placeholder}},
    SignalRow{"top_share", k_values, shift, took_over},
    SignalRow{"distinct_values"},
    SignalRow{"repeated_share", Aspect::keys, defect, never, Trait::defect},
    SignalRow{"unchanged", k_values, defect},
    SignalRow{"new_value_share", Aspect::new_value, shift, sentinel},
    SignalRow{"usual_value_share"},
    SignalRow{"date_part_share", Aspect::age},

    SignalRow{"magnitude", k_values, shift, other_unit, Trait::content, {Of::number, Form::size, "abs({0})"}},
    SignalRow{"magnitude_spread", k_values, shift, mixed_units},
    SignalRow{"lowest", k_values, shift, sentinel, Trait::content, {Of::number, Form::extreme}},
    SignalRow{"low_decile", k_values, shift, never, Trait::content, {Of::number, Form::decile}},
    SignalRow{"high_decile", k_values, shift, never, Trait::content, {Of::number, Form::decile}},
    SignalRow{"highest", k_values, shift, sentinel, Trait::content, {Of::number, Form::extreme}},
    SignalRow{"zero_share", k_values, shift, never, Trait::content, {Of::number, Form::share, "{0} = 0"}},
    SignalRow{"negative_share", k_values, shift, took_over, Trait::content, {Of::number, Form::share, "{0} < 0"}},
    SignalRow{"whole_share", k_values, shift, never, Trait::content, {Of::number, Form::share, "{0} = floor({0})"}},
    SignalRow{"comma_share"},
    SignalRow{"decimals"},
    SignalRow{"not_finite_share", k_values, defect, never, Trait::defect},

    SignalRow{"text_length", k_values, shift, never, Trait::content, {Of::text, Form::size, "length({0})"}},
    SignalRow{"new_shape_share", Aspect::new_value},
    SignalRow{"usual_shape_share"},
    SignalRow{"number_share"},
    SignalRow{"upper_case_share",
              k_values,
              shift,
              never,
              Trait::content,
              {Of::text, Form::share, "{0} = upper({0}) AND {0} <> lower({0})"}},
    SignalRow{"lower_case_share",
              k_values,
              shift,
              never,
              Trait::content,
              {Of::text, Form::share, "{0} = lower({0}) AND {0} <> upper({0})"}},
    SignalRow{"padded_share", k_values, defect, never, Trait::defect, {Of::text, Form::share, "{0} <> trim({0})"}},
    SignalRow{"non_ascii_share", k_values, shift, never, Trait::content, {.of = Of::text, .pattern = "[^\x01-\x7f]"}},
    SignalRow{"garbled_share", k_values, defect, never, Trait::defect, {.of = Of::text, .holds = is_garbled}},

    SignalRow{"newest_age", Aspect::age, shift, stale},
    SignalRow{"median_age", Aspect::age},
    SignalRow{"early_age", Aspect::age},
    SignalRow{"midnight_share"},

    // Learnt rules. Each is the share of the rows that break it.
    SignalRow{"returned_rows", Aspect::repeated_rows, defect},
    SignalRow{"never_empty", Aspect::defect, defect},
    SignalRow{"one_sign", Aspect::defect, defect},
    SignalRow{"always_whole", Aspect::defect, defect},
    SignalRow{"within_reach", Aspect::defect, shift},
    SignalRow{"known_values", Aspect::new_value, shift},
    SignalRow{"one_shape", Aspect::defect, defect},
    SignalRow{"one_length", Aspect::defect, defect},
    SignalRow{"one_case", Aspect::defect, defect},
    SignalRow{"clean_text", Aspect::defect, defect},
    SignalRow{"never_twice", Aspect::keys, defect},
    SignalRow{"new_each_night", Aspect::keys, defect},
    SignalRow{"in_order", Aspect::defect, defect},
    SignalRow{"adds_up", Aspect::defect, defect},
    SignalRow{"multiplies_out", Aspect::defect, defect},
    SignalRow{"settled_by", Aspect::defect, defect},
    SignalRow{"part_of_time", Aspect::defect, defect},
    SignalRow{"empty_together", Aspect::defect, defect},
    // Of earlier periods. Each is a number of rows.
    SignalRow{"lost_rows", Aspect::past_rows},
    SignalRow{"shed_rows", Aspect::past_rows},
    SignalRow{"late_rows", Aspect::past_rows},
    SignalRow{"restated", Aspect::past_cells},
    SignalRow{"updates", Aspect::past_cells, defect},
    SignalRow{"updated_rows", Aspect::past_cells},
    // Of all the table, or of two. Each is the number of rows that break a rule.
    SignalRow{"undated_rows", Aspect::past_rows, defect},
    SignalRow{"key_taken", Aspect::keys, defect},
    SignalRow{"orphans", Aspect::orphans, defect},
    SignalRow{"childless", Aspect::childless, defect},
    SignalRow{"parent_total", Aspect::totals, defect},
};

constexpr const SignalRow* find(std::string_view name) {
  for (const SignalRow& row : k_rows) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

}  // namespace signal_table

/// One row of the table. Code names it by a literal, which does not compile unless the table has it.
class SignalKind {
 public:
  consteval SignalKind(const char* name) : row_{signal_table::find(name)} { (void)row_->name.size(); }
  /// For a name that was stored. Nothing if it is no signal's.
  [[nodiscard]] static std::optional<SignalKind> named(std::string_view name) {
    const SignalRow* row = signal_table::find(name);
    return row != nullptr ? std::optional{SignalKind{*row}} : std::nullopt;
  }

  const SignalRow* operator->() const { return row_; }
  [[nodiscard]] bool is(SignalKind other) const { return row_ == other.row_; }
  [[nodiscard]] std::string name() const { return std::string{row_->name}; }
  /// Its metric has the columns of the key as its arguments, and is about the rows.
  [[nodiscard]] bool is_of_key_set() const {
    return row_->aspect == Aspect::keys && !is("repeated_share") && !is_of_first_column();
  }
  /// It is about the first of its metric's arguments.
  [[nodiscard]] bool is_of_first_column() const { return is_of_rule() || breach_form_of(row_->name); }
  [[nodiscard]] bool is_of_rule() const { return rule_form_of(row_->name).has_value(); }

 private:
  explicit SignalKind(const SignalRow& row) : row_{&row} {}

  const SignalRow* row_;
};

}  // namespace tidemark
