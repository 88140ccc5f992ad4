#include "night/rollup/recording.hpp"

#include <algorithm>
#include <cmath>

#include "history/store/retrying.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {

Recording::Recording(Store& store, const RollupSpec& spec, const RollupQuery& query, bool one_per_group, Period period,
                     const Tags& tags)
    : store_{store}, period_{period}, tags_{merged({{"dataset", spec.name}}, tags)} {
  std::size_t column = 0;
  for (const Definition& field : spec.fields) {
    if (!field.stored) continue;
    const TypedSql& value = query.columns[column];
    const Expression& origin = field.value;
    const bool is_key = std::ranges::any_of(spec.groups, [&](const Expression& key) {
      return (key.form == Expression::Form::field && key.word == field.name) ||
             (key.form == origin.form && key.word == origin.word);
    });
    if (!is_key && (value.type <= SqlType::number || value.numeric))
      metrics_.emplace_back(column, Metric::named(field.name));
    if (value.type == SqlType::time && !one_per_group && !time_column_) time_column_ = column;
    ++column;
  }
  bool keyed_by_time = false;
  for (const Expression& key : spec.groups) {
    if (query.columns[column].type == SqlType::time && !std::exchange(keyed_by_time, true)) {
      time_column_ = column;
    } else {
      if (tags_.contains(key.word))
        throw UsageError{
            {spec.where.file, key.line}, "the group " + excerpt(key.word) + " is named like a tag", "rename it"};
      keys_.emplace_back(column, key.word);
    }
    ++column;
  }
  values_.resize(metrics_.size());
}

void Recording::commit(bool redo) {
  write_to(store_, [&] {
    Ledger ledger{store_};
    Names by;
    for (const auto& [column, name] : keys_) by.push_back(name);
    for (std::size_t i = 0; i < metrics_.size(); ++i) {
      const Metric& metric = metrics_[i].second;
      std::vector<SeriesPoints> series;
      for (const auto& [tags, values] : values_[i]) {
        series.push_back({tags});
        for (const auto& [time, value] : values) series.back().points.push_back({time, value});
      }
      if (redo) {
        ledger.replace({metric, tags_, by}, {period_.begin, period_.end - k_instant}, series, std::nullopt);
      } else {
        for (const auto& [tags, points] : series) ledger.put_points(ledger.add_series(metric, tags), points);
      }
    }
  });
}

void Recording::add(const RowView& row) {
  Tags tags = tags_;
  for (const auto& [column, name] : keys_) tags[name] = text_of(row.value(column));
  const std::optional<double> millis = time_column_ ? row.number(*time_column_) : std::nullopt;
  const Timestamp time = millis ? from_millis(*millis) : period_.begin;
  for (std::size_t i = 0; i < metrics_.size(); ++i) {
    const double value = number_of(row.value(metrics_[i].first)).value_or(k_no_value);
    if (!std::isfinite(value)) continue;
    values_[i][tags][time] = value;
    ++points_;
  }
  seen_.emplace(std::move(tags), time);
  ++rows_;
}

}  // namespace tidemark
