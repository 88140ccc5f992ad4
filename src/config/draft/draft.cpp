#include "config/draft/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>

#include "base/address.hpp"
#include "base/call.hpp"
#include "base/files.hpp"
#include "config/draft/keys.hpp"

namespace tidemark {
namespace {

Node source_node(const DraftOptions& options) {
  if (options.reading.is_null()) return options.source_path;
  Node::Map keys = options.reading.map();
  const Address address{options.source_path};
  keys.emplace(keys.begin(), address.is_url() && !address.is(Address::Kind::object) ? "url" : "path",
               options.source_path);
  return keys;
}

/// The file's name up to a year or a wildcard, so that orders-2026-03-09.csv is `orders`. Or else the suite's or the
/// folder's.
std::string dataset_name(const Source& source, const DraftOptions& options) {
  if (source.database() != nullptr && !source.database()->table.empty()) return source.database()->table;
  const std::string fixed_part = options.source_path.substr(0, options.source_path.find_first_of("*?[{"));
  for (const std::string& path : {fixed_part, options.suite_path, folder_of(fixed_part)}) {
    std::string name = std::filesystem::path{path}.filename();
    const auto year =
        std::search_n(name.begin(), name.end(), 4, true, [](char c, bool /*wanted*/) { return is_digit(c); });
    name.resize(std::min(name.find('.'), static_cast<std::size_t>(year - name.begin())));
    name.erase(name.find_last_not_of("-_ ") + 1);
    if (!name.empty() && !name.ends_with('=')) return name;
  }
  return "data";
}

bool has_repeated_keys(std::span<const WatchedNight> nights) {
  const auto repeats = [](const WatchedNight& night) { return night.profile.keys && night.profile.keys->repeated > 0; };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(nights, repeats)) >= nights.size();
}

/// Adds the key to the rule and the nights, if there is one.
void learn_key(Feed& feed, WatchRule& rule, std::vector<WatchedNight>& nights) {
  rule.key = find_snapshot_key(nights);
  if (rule.key.empty()) return;
  std::vector<WatchedNight> keyed = feed.nights(rule);
  if (has_repeated_keys(keyed)) {
    rule.key.clear();
  } else {
    nights = std::move(keyed);
  }
}

/// What has been so for a week is how the table is now. Returns a line for each night that it has the rule accept.
Names accept_lasting_faults(const Rehearsal& rehearsal, WatchRule& rule, const Zone& zone) {
  std::map<Timestamp, std::string> nights;
  for (const LastingFault& fault : rehearsal.lasting) {
    if (fault.nights >= k_nights_to_learn) nights[fault.since] = fault.message;
  }
  Names lines;
  for (const auto& [night, message] : nights) {
    rule.accepted.push_back(night);
    lines.push_back(printable(zone.brief(night) + ": " + message));
  }
  return lines;
}

std::vector<SettingDraft> settings_of(const Feed& feed, const DraftOptions& options, const WatchedNight& newest) {
  const Schedule schedule = feed.schedule();
  std::vector<SettingDraft> settings{
      {"dataset", dataset_name(feed.source(), options),
       "Run it each night with `tidemark verify`. The keys are in `man tidemark-suite`."},
      {"source", source_node(options), feed.has_periods() ? "" : "For a new file each day, put {date} in the path."},

      {"every", feed.every()}};
  if (schedule.zone.name() != "UTC") settings.push_back({"timezone", schedule.zone.name()});
  if (!options.time_column.empty())
    settings.push_back({"time_column", options.time_column, "Each run measures the last complete day."});
  if (feed.is_dated() && newest.time < schedule.zone.period_start(options.now, schedule.every.value()))
    settings.push_back({"lag", feed.every(),
                        "A run is for the period before it. Remove this if the running one's file is there by then."});
  const TableProfile& table = newest.profile.table;
  const auto dates_every_row = [&](const ColumnProfile& column) {
    return column.kind == Kind::time && column.filled == table.rows;
  };
  if (const auto time = std::ranges::find_if(table.columns, dates_every_row);
      !feed.has_periods() && time != table.columns.end()) {
    settings.push_back(
        {.comment = "If the source holds many days, uncomment this. Each run then measures one day of it, and\n"
                    "`tidemark backfill` gives the watch its history at once.\ntime_column: " +
                    printable(time->name)});
  }
  return settings;
}

CheckDraft watch_check(const WatchRule& rule, const Names& accepted, const Zone& zone) {
  Names comment{"The rows and every column, each night against the earlier ones. It needs no thresholds."};
  Node keys;
  if (!rule.key.empty()) {
    keys.entry("key") = Node::List{rule.key.begin(), rule.key.end()};
    comment.emplace_back("The table lists the same things each night, so each is judged by its own past too.");
  }
  for (const Timestamp night : rule.accepted) keys.entry("accepted").push(zone.brief(night));
  if (!accepted.empty())
    comment.push_back("These changes have lasted, and are taken as meant. Remove the date of any that is a fault.\n  " +
                      join(accepted, "\n  "));
  return {Node::Map{{"watch", keys.is_null() ? Node{true} : keys}}, join(comment, "\n")};
}

}  // namespace

DataDraft draft_suite(Feed& feed, const DraftOptions& options, const Rehearse& rehearse) {
  WatchRule rule;
  std::vector<WatchedNight> nights = feed.nights(rule);
  const auto has_rows = [](const WatchedNight& night) { return night.profile.table.rows > 0; };
  const auto newest = std::ranges::find_if(nights.rbegin(), nights.rend(), has_rows);
  if (newest == nights.rend())
    throw Error{{without_secrets(feed.source().location())},
                "the data has no rows to learn from",
                "run init on a typical file"};

  DataDraft draft{{.settings = settings_of(feed, options, *newest)}};
  draft.suite.settings.push_back(
      since_setting(feed.has_periods() ? nights.front().time : options.now, feed.schedule().zone));
  for (const ColumnProfile& column : newest->profile.table.columns) {
    if (column.kind == Kind::other)
      draft.suite.left_out.push_back(
          fmt::format("column {} is nested or binary, so it is watched only for empty cells", excerpt(column.name)));
  }
  learn_key(feed, rule, nights);
  const Schedule schedule = feed.schedule();
  Names accepted;
  if (feed.has_periods()) {
    draft.rehearsal = rehearse(rule, schedule, nights);
    accepted = accept_lasting_faults(*draft.rehearsal, rule, schedule.zone);
    if (!accepted.empty()) draft.rehearsal = rehearse(rule, schedule, nights);
  }
  for (const std::string& change : accepted)
    draft.suite.left_out.push_back("the suite takes this lasting change as meant, on " + change);
  draft.suite.checks.push_back(watch_check(rule, accepted, schedule.zone));
  if (const std::optional<std::string> id = find_row_id(nights); id && rule.key.empty() && feed.is_always_unique(*id))
    draft.suite.checks.push_back({Node::Map{{"metric", "primary_key(" + plain_argument(*id) + ")"}},
                                  "A missing or repeated id, in even one row."});

  return draft;
}

}  // namespace tidemark
