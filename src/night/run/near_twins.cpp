#include "night/run/near_twins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "history/ledger/history.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

std::string subject_of(const Metric& metric) {
  return metric.analyzer() == nullptr ? "" : metric.analyzer()->type + " " + lower(join(metric.columns(), ","));
}

}  // namespace

NearTwins::NearTwins(const Suite& suite, std::vector<Series> stored) {
  std::set<std::string> own_metrics;
  for (const Check& check : suite.checks) {
    own_metrics.insert(check.metric().key());
    if (!check.by.empty()) segment_columns_.insert(check.by[0]);
  }
  std::map<std::string, std::vector<Series>> by_metric;
  for (Series& series : stored) by_metric[series.metric].push_back(std::move(series));
  for (const auto& [text, all] : by_metric) {
    std::ranges::copy(all, std::back_inserter(by_text_[lower(text)]));
    const Metric metric = Metric::named(text);
    if (metric.analyzer() != nullptr && !own_metrics.contains(metric.key()))
      std::ranges::copy(all, std::back_inserter(by_subject_[subject_of(metric)]));
  }
}

const Series* NearTwins::find(const CheckContext& context, const Index& index, const std::string& key,
                              std::size_t differing_tags) const {
  const auto alike = index.find(key);
  if (alike == index.end()) return nullptr;
  for (const Series& series : alike->second) {
    Tags tags = series.tags;
    const bool has_same_segments =
        std::ranges::all_of(context.check.by, [&](const std::string& column) { return tags.erase(column) > 0; });
    const bool is_another_segment =
        std::ranges::any_of(tags, [&](const auto& tag) { return segment_columns_.contains(tag.first); });
    if (!has_same_segments || is_another_segment) continue;
    const Tags& own = context.suite.tags;
    if (merged(tags, own).size() - common_tags(tags, own).size() != differing_tags) continue;
    if (!context.rows().points(series.id, before(context.run.time), 1).empty()) return &series;
  }
  return nullptr;
}

std::string NearTwins::name_one(const CheckContext& context) const {
  const Metric& metric = context.check.metric();
  const Series* twin = find(context, by_text_, lower(metric.text()), 1);
  if (twin == nullptr) twin = find(context, by_subject_, subject_of(metric), 0);
  if (twin == nullptr) return {};
  return fmt::format("this series is new, while {} has history", format_series({twin->metric, twin->tags}));
}

}  // namespace tidemark
