#include "config/draft/feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/call.hpp"
#include "base/date_pattern.hpp"
#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "base/pace.hpp"
#include "config/suite/dated_paths.hpp"
#include "data/lake/lake.hpp"
#include "data/place/dated_files.hpp"
#include "data/place/source_files.hpp"
#include "measure/analyzer/measure.hpp"

namespace tidemark {
namespace {

/// Eight weeks show what is usual, and keep init quick on years of files.
constexpr std::size_t k_periods_learnt = 56;

}  // namespace

Feed::Feed(Engine& engine, Source source, std::string time_column, Timestamp now)
    : engine_{engine}, source_{std::move(source)}, time_column_{std::move(time_column)}, now_{now} {
  if (source_.files() != nullptr && time_column_.empty()) find_dates();
  if (!is_dated()) whole_.emplace(engine_, source_);
}

void Feed::find_dates() {
  auto& files = std::get<Files>(source_.place);
  if (is_one_file(engine_, files.location()) || lake_format_of(engine_, files.location())) return;
  const Names paths = files_of(engine_, files);
  if (!has_date(files.path)) {
    const std::optional<std::string> pattern = dated_pattern(paths, engine_.zone());
    if (!pattern) return;
    files.path = *pattern;
  }
  const std::vector<Timestamp> dates = file_dates(engine_, files);
  every_ = period_of(dates, engine_.zone());
  periods_ = file_periods(files, dates, parse_duration(every_).value(), engine_.zone());
  periods_.erase(periods_.begin(),
                 periods_.end() - static_cast<std::ptrdiff_t>(std::min(periods_.size(), k_periods_learnt)));
  if (every_ == "1d") note_days_without_file();
  if (const std::size_t matched = files_of(engine_, files).size(); matched < paths.size())
    note(fmt::format("left out {} whose names are not like {}", counted(paths.size() - matched, "file"), files.path));
}

void Feed::note_days_without_file() {
  const Zone& zone = engine_.zone();
  const Names idle = idle_weekdays(periods_, zone);
  if (!idle.empty()) note("there are no files for " + join(idle, " and ") + ", and the watch will expect none then");
  Names missed;
  for (Timestamp day = periods_.front(); day < periods_.back(); day = zone.next_period(day, {.days = 1})) {
    const auto is_its_weekday = [&](const std::string& name) { return name.starts_with(zone.format(day, "%A")); };
    if (!std::ranges::binary_search(periods_, day) && std::ranges::none_of(idle, is_its_weekday))
      missed.push_back(zone.brief(day));
  }
  if (!missed.empty())
    note(fmt::format("no file came on {}, such as {}; a run fails on such a day, unless 'holidays' has it",
                     counted(missed.size(), "day"), missed.back()));
}

void Feed::note(const std::string& notice) {
  if (!is_one_of(notice, notices_)) notices_.push_back(notice);
}

void Feed::each_dataset(const Visit& visit) {
  if (whole_) {
    ProfileOptions options{.around = now_};
    const Duration period = parse_duration(every_).value();
    // The running period is not complete.
    if (!time_column_.empty())
      options.slicing = {time_column_, period, {.to = engine_.zone().period_start(now_, period) - k_instant}};
    visit(*whole_, options);
    for (const std::string& notice : whole_->notices()) note(notice);
    return;
  }
  std::vector<Error> errors;
  Pace pace{engine_.options().progress, periods_.size()};
  for (const Timestamp period : periods_) {
    try {
      Dataset data{engine_, dated(source_, engine_.zone(), period)};
      visit(data, {.around = period});
      if (period == periods_.back())
        std::ranges::for_each(data.notices(), [this](const std::string& notice) { note(notice); });
    } catch (const Error& problem) {
      errors.push_back(problem);
    }
    pace.step();
  }
  if (errors.size() == periods_.size()) throw Error{errors.back()};
  if (!errors.empty())
    note(fmt::format("left out {} that could not be read: {}", counted(errors.size(), "night"),
                     full_message(errors.back())));
}

std::vector<WatchedNight> Feed::nights(const WatchRule& rule) {
  std::vector<WatchedNight> nights;
  RuleBook rules;
  each_dataset([&](Dataset& data, ProfileOptions options) {
    options.rules = [&] { return rules; };
    const Profiles profiles = take_profiles(data, rule, options);
    rules = profiles.next_rules(rules);
    if (!options.slicing) return nights.push_back({options.around, profiles.at({})});
    if (profiles.periods.empty()) return;
    for (Timestamp period = profiles.periods.rbegin()->first;
         nights.size() < k_periods_learnt && period >= profiles.periods.begin()->first;
         period = engine_.zone().period_start(period - k_instant, options.slicing->period))
      nights.insert(nights.begin(), {period, profiles.at(period)});
  });
  return nights;
}

bool Feed::is_always_unique(const std::string& column) {
  bool is_unique = true;
  const Request request{Metric::named("primary_key(" + plain_argument(column) + ")")};
  each_dataset([&](Dataset& data, const ProfileOptions& options) {
    const Measured measured = Measurer{data, {.now = now_, .slicing = options.slicing}}.measure({request})[0];
    const auto is_broken = [](const auto& group) { return group.second.value < 1; };
    is_unique = is_unique && !measured.error && std::ranges::none_of(measured.groups, is_broken);
  });
  return is_unique;
}

}  // namespace tidemark
