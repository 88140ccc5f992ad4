#include "measure/rows/staged_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "data/engine/tap.hpp"

namespace tidemark {
namespace {

/// Gathers the spellings of the cells that pass a place in a statement.
class SpellingTaps {
 public:
  /// SQL that is true.
  [[nodiscard]] std::string look_at(Engine& engine, const Column& column) const {
    const std::string tap =
        tap_texts(engine, [seen = seen_, index = column.index](std::span<const std::string_view> cells) {
          Spellings batch;
          for (const std::string_view text : cells) batch.add(text);
          const std::lock_guard lock{seen->mutex};
          seen->spellings[index].add(batch);
        });
    return fmt::format("coalesce({}({}), true)", tap, column.cell());
  }
  [[nodiscard]] const std::map<std::size_t, Spellings>& spellings() const { return seen_->spellings; }

 private:
  struct Seen {
    std::mutex mutex;
    std::map<std::size_t, Spellings> spellings;
  };
  std::shared_ptr<Seen> seen_ = std::make_shared<Seen>();
};

}  // namespace

StagedRows::StagedRows(const MarkedRows& marked, const RowFiles& files) {
  Engine& engine = marked.engine();
  const RowCounter all = engine.row_counter();
  const SpellingTaps taps;
  Names looks{all.sql()};
  if (std::ranges::any_of(files.paths(), has_types)) {
    for (const Column* column : marked.untyped_columns()) looks.push_back(taps.look_at(engine, *column));
  }
  const bool keeps_passing = !files.passing.empty() && marked.needs_sorting();
  staged_.emplace(engine, marked.select({join(looks, " AND "), keeps_passing ? "true" : marked.failing()}));
  const std::string staged = staged_->name() + " WHERE ";
  failing_ = marked.output(staged + MarkedRows::k_has_failed, taps.spellings());
  failing_.columns.push_back(MarkedRows::failed_rules());
  counts_.failing = static_cast<std::size_t>(engine.query("SELECT count(*)" + failing_.from)[0][0].number());
  counts_.passing = all.count() - counts_.failing;
  if (files.passing.empty()) return;
  if (!keeps_passing) passed_again_ = engine.row_counter();
  passing_ = marked.output(keeps_passing ? staged + "NOT " + MarkedRows::k_has_failed
                                         : "(" + marked.select({marked.passing(), passed_again_->sql()}) + ")",
                           taps.spellings());
}

RowCounts StagedRows::counts() const {
  if (passed_again_ && passed_again_->count() != counts_.passing)
    throw Error{
        {}, "a check gives another answer each time that it sees a row", "take random() and the like out of it"};
  return counts_;
}

}  // namespace tidemark
