// The signals about a table's rows.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "logic/strategy/settling.hpp"
#include "logic/watch/guilty_segment.hpp"
#include "logic/watch/signals.hpp"

namespace tidemark {
namespace {

// On the scale of logarithms.
/// A table of nearly always the same size fails when it is about an eighth off.
constexpr double k_least_size_noise = 0.03;
/// A large one whose size has never varied fails when it is about 2% off.
constexpr double k_least_noise_of_one_size = 0.005;
/// One that gains as many rows each night fails when it gains about half or twice as many.
constexpr double k_least_growth_noise = 0.15;
/// With this many rows, that each is there an even number of times is a chance in a million.
constexpr double k_rows_to_see_doubling = 20;
/// Where rows come so seldom that none is more likely than this, none is no fault.
constexpr double k_chance_of_no_rows = 0.001;
constexpr double k_least_dispersion = 0.1;
/// Rows that are those of any of so many nights have not changed, so that a repair is no change.
constexpr std::size_t k_nights_rows_may_return_to = 14;

bool is_doubled(const TableProfile& table) { return table.all_twice && table.distinct >= k_rows_to_see_doubling; }

std::string rows_words(double rows) { return short_number(std::round(rows), 9); }

double least_size_noise(const Trace& sizes) {
  const auto [least, most] = std::ranges::minmax(sizes.past, {}, &Reading::value);
  // Few rows vary by their square root, unless they have never varied.
  if (least.value != most.value)
    return std::max(k_least_size_noise, 0.5 / std::sqrt(std::clamp(sizes.tonight.value, least.value, most.value) + 1));
  if (sizes.past.size() < k_nights_to_learn) return k_least_size_noise;
  return std::clamp(1 / std::sqrt(most.value + 1), k_least_noise_of_one_size, k_least_size_noise);
}

class RowJudge {
 public:
  RowJudge(const WatchContext& context, const Tags& segment)
      : context_{context},
        topic_{segment},
        tonight_{or_empty(context.profile)},
        past_{context.lessons.about(topic_)},
        breaks_{context.lessons.breaks(topic_)} {
    // A segment's history begins with its first rows.
    const auto first = std::ranges::find_if(
        past_, [&](const DatedNight* dated) { return table_of(dated->night->profile, segment) != nullptr; });
    past_.erase(past_.begin(), first);
    if (!is_whole()) return;
    all_past_ = past_;
    std::erase_if(past_, [](const DatedNight* dated) { return dated->night->profile.table.rows == 0; });
  }

  void judge_size() const {
    if (is_whole() && tonight_.rows == 0) return judge_emptiness();
    if (past_.empty()) return;
    if (is_whole() && context_.habits.kind == TableKind::growing) return judge_growth();
    Trace trace{.tonight = reading(tonight_.rows), .words = rows_words, .names_weekday = true};
    for (const DatedNight* dated : past_)
      trace.past.push_back(
          {&dated->when, table_on(dated).rows * context_.lessons.ripening().scale_of(dated->night->profile)});
    const LevelScale scale{[](double rows) { return std::log1p(rows); }, least_size_noise(trace), Side::both, true};
    const Surprise surprise = level_surprise(trace.past, trace.tonight, scale);
    const bool knows_weekday = surprise.is_weekly && surprise.level_since + 7 * k_day <= context_.tonight.time;
    context_.sheet.add(signal("size"), trace, surprise, [&](Signal& kept, const auto& /*value*/, const auto& usual) {
      if (is_whole()) kept.part = guilty_segment(tonight_, past_, (kept.finding.lower + kept.finding.upper) / 2);
      return fmt::format("{}, usually {}{}", counted(static_cast<std::size_t>(tonight_.rows), "row"), usual,
                         knows_weekday ? context_.zone.format(context_.tonight.time, " on a %A") : "");
    });
  }

  void judge_repeated_rows() const {
    const auto share = [](const TableProfile& table) { return 1 - table.distinct / table.sampled; };
    if (tonight_.sampled == 0) return;
    Trace trace{.tonight = reading(share(tonight_), tonight_.sampled), .words = percent};
    StateRecord doubling;
    for (const DatedNight* dated : past_) {
      const TableProfile& table = table_on(dated);
      if (table.sampled > 0) trace.past.push_back({&dated->when, share(table), table.sampled});
      doubling.add(dated->when, is_doubled(table));
    }
    Signal found = signal("repeated_rows");
    if (is_doubled(tonight_) && !is_accepted_state(is_doubled) &&
        doubling.precedent(context_.tonight) != Precedent::usual) {
      found.finding.value = trace.tonight.value;
      return context_.sheet.add_decided(found, Status::fail, "every row is there twice, as if it was loaded twice");
    }
    context_.sheet.add(found, trace, share_surprise(trace.past, trace.tonight, Side::rise, found.kind->trait),
                       [](const Signal& /*signal*/, const auto& value, const auto& usual) {
                         return fmt::format("{} of the rows repeat another, usually {}", value, usual);
                       });
  }

  /// True if it is last night's data again, whether or not that is usual.
  [[nodiscard]] bool judge_repeated_data() const {
    const WatchedNight* previous = context_.lessons.previous();
    if (previous == nullptr) return false;
    StateRecord stillness;
    for (std::size_t i = 1; i < past_.size(); ++i)
      stillness.add(past_[i]->when, is_same_data(table_on(past_[i - 1]), table_on(past_[i])));
    if (!is_same_data(tonight_, or_empty(previous->profile))) return stillness.count() == 0 && judge_older_data();
    const Precedent precedent = stillness.precedent(context_.tonight, context_.habits.changes_by_chance);
    // What was accepted of a night that brought new rows is not that they stand still.
    const bool has_stopped =
        is_accepted_state([&](const TableProfile& table) { return is_same_data(table, tonight_); }, 1);
    if (past_.empty() || precedent == Precedent::usual || has_stopped || (context_.is_one_of_many && past_.size() == 1))
      return true;
    // On the second night, a table without dates may simply be one that seldom changes. So may a small segment.
    const bool has_dates =
        std::ranges::any_of(tonight_.columns, [](const ColumnProfile& column) { return column.times.has_value(); });
    // Among many tables, one will rest on some day of its first week.
    const bool may_rest = context_.is_one_of_many && past_.size() <= k_nights_to_learn;
    const bool is_sure = is_whole() ? !may_rest && (past_.size() > 1 || has_dates)
                                    : past_.size() >= k_nights_to_learn && tonight_.distinct >= k_rows_to_see_doubling;
    if (is_sure || is_whole())
      report_old_rows(is_sure ? Status::fail : Status::warn, previous->time,
                      precedent == Precedent::outlasted ? ", and have never stood still for so long" : "");
    return true;
  }

  /// Of a table that keeps its rows from night to night.
  void judge_changed_rows() const {
    if (!is_whole() || !context_.habits.keeps_its_rows) return;
    Trace trace{.words = percent};
    for (std::size_t i = 1; i < past_.size(); ++i) {
      if (const std::optional<Share> changed = changed_rows(table_on(past_[i - 1]), table_on(past_[i])))
        trace.past.push_back({&past_[i]->when, changed->count / changed->of, changed->of});
    }
    if (past_.empty() || !changed_rows(table_on(past_.back()), tonight_)) return;
    trace.tonight = reading(k_infinity);
    for (const DatedNight* dated : std::span{past_}.last(std::min(past_.size(), k_nights_rows_may_return_to))) {
      const std::optional<Share> changed = changed_rows(table_on(dated), tonight_);
      if (changed && changed->count / changed->of <= trace.tonight.value)
        trace.tonight = reading(changed->count / changed->of, changed->of);
    }
    trace.forget_breaks();
    Signal found = signal("changed_rows");
    found.is_step = true;
    context_.sheet.add(found, trace, share_surprise(trace.past, trace.tonight, Side::rise, found.kind->trait),
                       [](const Signal& /*signal*/, const auto& value, const auto& usual) {
                         return fmt::format("about {} of the old rows have changed or are gone, usually {}", value,
                                            usual);
                       });
  }

 private:
  [[nodiscard]] bool is_whole() const { return topic_.segment.empty(); }

  [[nodiscard]] const TableProfile& or_empty(const Profile& profile) const {
    static const TableProfile k_no_table;
    const TableProfile* table = table_of(profile, topic_.segment);
    return table != nullptr ? *table : k_no_table;
  }

  [[nodiscard]] const TableProfile& table_on(const DatedNight* dated) const { return or_empty(dated->night->profile); }

  [[nodiscard]] Reading reading(double value, double of = 0) const { return {&context_.tonight, value, of, breaks_}; }

  [[nodiscard]] Signal signal(SignalKind kind) const {
    return {.kind = kind, .topic = topic_, .family = is_whole() ? Family::table : Family::parts};
  }

  /// Whether the rows were in that state on a night that became the new normal, and on each night since, as on `lead`
  /// nights before it.
  template <class IsInState>
  [[nodiscard]] bool is_accepted_state(const IsInState& is_in_state, std::ptrdiff_t lead = 0) const {
    const std::vector<const DatedNight*>& nights = is_whole() ? all_past_ : past_;
    const auto first = std::find_if_not(nights.rbegin(), nights.rend(), [&](const DatedNight* dated) {
                         return is_in_state(table_on(dated));
                       }).base();
    return nights.end() - first > lead && std::any_of(first + lead, nights.end(), [&](const DatedNight* dated) {
             const auto begins_then = [&](const Break& at) { return at.is_own && at.time == dated->when.time; };
             return std::ranges::any_of(breaks_, begins_then);
           });
  }

  void report_old_rows(Status status, Timestamp of, const char* more) const {
    Signal found = signal("repeated_data");
    found.finding.value = 1;
    // Where it mostly stands still, a long rest is only another pace.
    if (context_.habits.kind == TableKind::still && past_.size() >= k_nights_to_learn)
      found.finding.nature = Nature::shift;
    context_.sheet.add_decided(found, status, "the rows are those of " + context_.zone.brief(of) + " again" + more);
  }

  /// True if it is the data of an earlier night, in a table that never goes back.
  [[nodiscard]] bool judge_older_data() const {
    if (!is_whole() || tonight_.distinct < k_rows_to_see_doubling || context_.habits.changes_by_chance) return false;
    std::set<double> seen;
    const auto repeats = [&](const DatedNight* dated) { return !seen.insert(table_on(dated).fingerprint).second; };
    const auto same =
        std::ranges::find_if(past_, [&](const DatedNight* dated) { return is_same_data(table_on(dated), tonight_); });
    if (same == past_.end() || past_.size() < k_nights_to_learn || std::ranges::any_of(past_, repeats)) return false;
    report_old_rows(Status::fail, (*same)->when.time, "");
    return true;
  }

  /// By the rows that were added, which is where a missing or doubled load shows.
  void judge_growth() const {
    const DatedNight& base = *past_.back();
    const double added = tonight_.rows - table_on(&base).rows;
    const double periods = std::max(1.0, context_.tonight.periods - base.when.periods);
    Trace trace{.tonight = reading(added / periods), .words = rows_words, .names_weekday = true};
    for (std::size_t i = 1; i < past_.size(); ++i) {
      const double gap = std::max(1.0, past_[i]->when.periods - past_[i - 1]->when.periods);
      trace.past.push_back({&past_[i]->when, (table_on(past_[i]).rows - table_on(past_[i - 1]).rows) / gap});
    }
    const double usual = std::max(1.0, typical(trace));
    const LevelScale scale{[usual](double rows) { return std::asinh(10 * rows / usual); },
                           std::max(k_least_growth_noise, 0.5 / std::sqrt(usual)), Side::both, true};
    // The pace may have changed, or only the total, as when a night that was left out has added too little.
    const WatchedNight& previous = *context_.lessons.previous();
    const bool was_broken = previous.faults.contains({}) && previous.faults.at({}).nature == Nature::defect;
    const double last_rows = previous.profile.table.rows;
    const bool was_short = was_broken && last_rows >= table_on(&base).rows && last_rows < tonight_.rows;
    const double last_step = was_short ? tonight_.rows - last_rows : added;
    Trace of_steps = trace;
    of_steps.forget_breaks();
    Surprise surprise = weaker(level_surprise(of_steps.past, of_steps.tonight, scale),
                               level_surprise(of_steps.past, {&context_.tonight, last_step}, scale));
    const bool is_step_on_trial = !breaks_.empty() && breaks_.back().is_on_trial &&
                                  breaks_.back().time > past_[past_.size() - settling::k_nights]->when.time;
    if (!is_step_on_trial) surprise = weaker(surprise, level_surprise(trace.past, trace.tonight, scale));
    // The pace of several nights may fit a quiet weekday, while each of them has brought too little.
    if (const Surprise own = level_surprise(of_steps.past, {&context_.tonight, last_step}, scale);
        was_short && own.error < 0)
      surprise = own;
    if (surprise.error > 0 && !base.night->faults.empty()) {
      // It may be catching up on a night that came late.
      const DatedNight& earlier = *past_[past_.size() - 2];
      const double pace = (tonight_.rows - table_on(&earlier).rows) / (context_.tonight.periods - earlier.when.periods);
      surprise = weaker(surprise, level_surprise(of_steps.past, {&context_.tonight, pace}, scale));
    }
    report_growth(trace, surprise, added, periods);
  }

  /// In the numbers of the table's size, which is what the signal's series has.
  void report_growth(const Trace& growth, Surprise surprise, double added, double periods) const {
    const double before = tonight_.rows - added;
    Trace sizes{.tonight = reading(tonight_.rows), .words = rows_words};
    std::vector<double> paces;
    for (const DatedNight* dated : past_) sizes.past.push_back({&dated->when, table_on(dated).rows});
    for (const Reading& one : std::span{growth.past}.last(std::min<std::size_t>(growth.past.size(), 28)))
      paces.push_back(one.value);
    const auto [least, most] = std::ranges::minmax(paces);
    Signal found = signal("size");
    found.is_step = added >= 0;

    // Rows that were lost are no less so for those that have come since.
    const std::map<Topic, Fault>& last_faults = context_.lessons.previous()->faults;
    if (added < 0 && last_faults.contains({}) && last_faults.at({}).nature == Nature::defect)
      found.finding.nature = Nature::defect;
    const bool is_short = surprise.error < 0;
    if (added < 0) surprise.error = std::log(tonight_.rows / before);
    context_.sheet.add(found, sizes, surprise,
                       [&, least = least, most = most](Signal& kept, const auto& /*value*/, const auto& /*usual*/) {
                         kept.finding.reason = is_short ? Reason::below : Reason::above;
                         kept.finding.lower = before + least * periods;
                         kept.finding.upper = before + most * periods;
                         return fmt::format(
                             "{} {} since {}, and usually {} are added in a period; it has {}",
                             counted(static_cast<std::size_t>(std::abs(added)), "row"), added < 0 ? "went" : "came",
                             context_.zone.brief(past_.back()->when.time),
                             least == most ? rows_words(least) : rows_words(least) + " to " + rows_words(most),
                             rows_words(tonight_.rows));
                       });
  }

  /// A feed may have nothing on some weekday, or now and then on any.
  void judge_emptiness() const {
    double mean = 0;
    double mean_square = 0;
    for (const DatedNight* dated : all_past_) {
      mean += table_on(dated).rows / static_cast<double>(all_past_.size());
      mean_square += std::pow(table_on(dated).rows, 2) / static_cast<double>(all_past_.size());
    }
    // Rows that come by chance have a variance near their mean. A row for each of five shops has next to none.
    const bool come_by_chance = mean_square - mean * mean > k_least_dispersion * mean;
    const bool is_sparse = come_by_chance && !context_.habits.keeps_its_rows && std::exp(-mean) > k_chance_of_no_rows;
    const bool was_emptied = is_accepted_state([](const TableProfile& table) { return table.rows == 0; });
    if (context_.habits.emptiness.precedent(context_.tonight, is_sparse) == Precedent::usual || was_emptied ||
        (context_.is_one_of_many && all_past_.empty()))
      return;
    Signal found = signal("size");
    found.finding.value = 0;
    found.finding.reason = Reason::below;
    found.finding.nature = Nature::defect;
    context_.sheet.add_decided(found, Status::fail, "there are no rows");
  }

  const WatchContext& context_;
  Topic topic_;
  const TableProfile& tonight_;
  std::vector<const DatedNight*> past_;  // Of the whole table, only those with rows.
  std::vector<const DatedNight*> all_past_;
  std::vector<Break> breaks_;
};

}  // namespace

const TableProfile* table_of(const Profile& profile, const Tags& segment) {
  if (segment.empty()) return &profile.table;
  const auto found = profile.segments.find(segment);
  return found == profile.segments.end() ? nullptr : &found->second;
}

bool judge_rows(const WatchContext& context, const Tags& segment) {
  const RowJudge rows{context, segment};
  const TableProfile* table = table_of(context.profile, segment);
  const bool has_rows = table != nullptr && table->rows > 0;
  const bool is_repeat = has_rows && rows.judge_repeated_data();
  // The size of old rows is no further news, unless it was at fault.
  if (!is_repeat || context.lessons.previous()->faults.contains({segment})) rows.judge_size();
  if (!has_rows) return false;
  rows.judge_repeated_rows();
  rows.judge_changed_rows();
  return is_repeat;
}

}  // namespace tidemark
