#include "data/series/series_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/json.hpp"
#include "data/dataset/dataset.hpp"
#include "data/files/file_opener.hpp"
#include "data/place/source_files.hpp"
#include "data/series/json_results.hpp"
#include "data/series/sample_lines.hpp"
#include "data/series/series_collector.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_series_limit_mb = 1024;

struct Roles {
  const Column* time = nullptr;
  const Column* metric = nullptr;
  const Column* counter_type = nullptr;  ///< Open-Falcon's.
  bool wide = false;                     ///< Each value column is a metric.
  std::vector<const Column*> values;
  std::vector<const Column*> tags;
};

/// Columns of our own `history` output and of Open-Falcon's pushes that describe a point but do not identify it.
Names descriptive_columns(const Dataset& data) {
  if (data.find("verdicts") != nullptr) return {"verdicts", "status", "labels", "marks"};
  if (data.find("counterType") != nullptr) return {"countertype", "step"};
  return {"value.json"};
}

Roles assign_roles(const Dataset& data, const SeriesRequest& request) {
  Roles roles;
  for (const char* name : {"time", "timestamp", "datetime", "date"}) {
    if (roles.time == nullptr) roles.time = data.find(name);
  }
  if (roles.time == nullptr && !request.at) roles.time = &data.column("time");
  if (roles.time != nullptr && request.at)
    throw UsageError{{"--at"}, data.name() + " has its own times", "leave --at out"};
  roles.metric = data.find("metric");
  roles.counter_type = data.find("counterType");
  const Column* value = roles.metric != nullptr ? &data.column("value") : data.find("value");
  roles.wide = value == nullptr;
  const Names ignored = descriptive_columns(data);
  for (const Column& column : data.columns()) {
    if (&column == roles.time || &column == roles.metric || is_one_of(lower(column.name), ignored)) continue;
    // A column of numbers with one slip in it must not quietly turn into a tag.
    const bool numeric = column.kind() == Kind::number || column.guess.leaning == Kind::number;
    (&column == value || (roles.wide && numeric) ? roles.values : roles.tags).push_back(&column);
  }
  if (roles.wide && request.metric) {
    if (const Column* named = data.find(request.metric->text())) {
      roles.values = {named};
      std::erase(roles.tags, named);
    }
    if (roles.values.size() > 1) (void)data.column(request.metric->text());
  }
  if (roles.values.empty()) {
    for (const Column* column : roles.tags) {
      if (column->kind() != Kind::empty)
        throw Error{{data.name()},
                    "there is no column 'value', and no column of numbers",
                    data.wrong_kind(*column, "numeric").what()};
    }
  }
  for (const Column* column : roles.values) {
    if (column->kind() != Kind::number && column->kind() != Kind::empty) throw data.wrong_kind(*column, "numeric");
  }
  return roles;
}

bool holds_number(const Node& node) {
  if (node.is_list()) return std::ranges::any_of(node.list(), holds_number);
  if (!node.is_map()) return node.is_number();
  return std::ranges::any_of(node.map(), [](const auto& entry) { return holds_number(entry.second); });
}

bool is_json_with_numbers(std::string_view cell) {
  if (!cell.starts_with('{') && !cell.starts_with('[')) return false;
  try {
    return holds_number(parse_json(cell));
  } catch (const Error&) {
    return false;
  }
}

/// Where the metrics are the columns of numbers, one that is nested would be lost in a tag.
void refuse_nested_numbers(const Column& column, std::string_view cell) {
  if (lower(column.name) == "tags" || !is_json_with_numbers(cell)) return;
  throw Error{{},
              "the numbers that are nested in " + excerpt(column.name) + " are neither metrics nor tags",
              "give each value a row of its own, with the columns time, metric and value"};
}

/// A column `tags` may hold them all: as a JSON object, or as Open-Falcon's `a=1,b=2`.
void add_tag(Tags& tags, const std::string& name, std::string_view cell) {
  if (lower(name) == "tags" && cell.starts_with('{')) {
    const Node object = parse_json(cell);
    tags = merged(tags, Setting{object, "", "tags"}.tags());
  } else if (lower(name) == "tags" && contains(cell, "=")) {
    for (const std::string& pair : split(cell, ',')) tags = merged(tags, parse_tags({std::string{trim(pair)}}, "tags"));
  } else if (!cell.empty()) {
    const bool renamed = is_one_of(lower(name), {"tag.time", "tag.metric", "tag.value", "tag.tags"}) ||
                         (name.starts_with("tag.") && is_like_formula(name.substr(4)));  // By our CSV.
    tags[renamed ? name.substr(4) : name] = cell;
  }
}

/// Reads rows of the time, the values, the metric and the tags.
class RowReader {
 public:
  RowReader(const Roles& roles, const SeriesRequest& request, SeriesCollector& collector)
      : roles_{roles}, request_{request}, collector_{collector} {}

  void add(const RowView& row, Timestamp time) {
    const std::size_t first_name = 1 + roles_.values.size();
    spelling_.clear();
    for (std::size_t i = 0; i <= roles_.tags.size(); ++i)
      spelling_.append(row.text(first_name + i).value_or("")).push_back('\0');
    auto known = by_spelling_.find(spelling_);
    if (known == by_spelling_.end()) known = by_spelling_.emplace(spelling_, series_of(row, first_name)).first;
    for (std::size_t i = 0; i < known->second.size(); ++i)
      collector_.add(known->second[i], {time, row.number(1 + i).value_or(k_no_value)});
  }

 private:
  std::vector<SeriesData*> series_of(const RowView& row, std::size_t first_name) {
    Tags tags;
    for (std::size_t i = 0; i < roles_.tags.size(); ++i) {
      const std::string_view cell = trim(row.text(first_name + 1 + i).value_or(""));
      if (roles_.wide) refuse_nested_numbers(*roles_.tags[i], cell);
      add_tag(tags, roles_.tags[i]->name, cell);
    }
    std::vector<SeriesData*> found;
    for (const Column* column : roles_.values) {
      std::string name{trim(row.text(first_name).value_or(""))};
      if (name.starts_with('\'') && is_like_formula(name)) name.erase(0, 1);  // Our CSV guards it so.
      if (roles_.metric != nullptr && name.empty()) throw Error{{}, "it names no metric"};
      const Metric metric =
          roles_.metric != nullptr
              ? Metric::named(name)
              : request_.metric.value_or(Metric::named(roles_.wide ? column->name : k_unnamed_metric));
      found.push_back(collector_.series(metric, tags, request_.metric));
      const bool is_counter =
          roles_.counter_type != nullptr && row.text(first_name + 1 + roles_.tags.size()) == "COUNTER";
      if (is_counter && found.back() != nullptr) found.back()->kind = SeriesKind::counter;
    }
    return found;
  }

  const Roles& roles_;
  const SeriesRequest& request_;
  SeriesCollector& collector_;
  std::unordered_map<std::string, std::vector<SeriesData*>>
      by_spelling_;  // Spares a million rows the parsing of names.
  std::string spelling_;
};

std::vector<SeriesData> read_table(Dataset data, const SeriesRequest& request, Names& notices) {
  Roles roles = assign_roles(data, request);
  Usage usage;
  for (const Column& column : data.columns()) {
    const bool is_value = std::ranges::find(roles.values, &column) != roles.values.end();
    if (is_value || &column == roles.time || column.kind() == Kind::empty)
      usage[column.index] = {.as_time = &column == roles.time};
  }
  if (data.confirm(usage)) roles = assign_roles(data, request);

  Names selected{roles.time != nullptr ? data.millis(*roles.time) : "CAST(NULL AS DOUBLE)"};
  for (const Column* column : roles.values) selected.push_back("CAST(" + column->value() + " AS DOUBLE)");
  selected.push_back("CAST(" + (roles.metric != nullptr ? roles.metric->cell() : "NULL") + " AS VARCHAR)");
  for (const Column* column : roles.tags) {
    selected.push_back(column->kind() == Kind::other ? "CAST(to_json(" + column->cell() + ") AS VARCHAR)"
                                                     : "CAST(" + column->cell() + " AS VARCHAR)");
  }
  if (roles.counter_type != nullptr) selected.push_back("upper(CAST(" + roles.counter_type->cell() + " AS VARCHAR))");
  for (const Column* column : roles.tags) {
    // Such as 5% or 12 kg, which were hardly meant to tell series apart.
    if (roles.wide && column->guess.starts_with_digits)
      data.notice(fmt::format("{}: column {} became a tag, not a metric: {}", data.name(), excerpt(column->name),
                              column->guess.cause.text()));
  }
  SeriesCollector collector;
  RowReader reader{roles, request, collector};
  std::size_t number = 0;
  data.engine().stream(fmt::format("SELECT {} FROM {}", join(selected, ", "), data.rows()), [&](const RowView& row) {
    ++number;
    try {
      if (!row.number(0) && !request.at) throw Error{{}, "it has no time"};
      reader.add(row, request.at ? *request.at : from_millis(row.number(0).value_or(0)));
    } catch (const Error& problem) {
      throw Error{{data.name()},
                  fmt::format("cannot read row {}: {}", number, problem.what()),
                  problem.hint.empty() ? "mend or remove the row" : problem.hint};
    }
  });
  notices.insert(notices.end(), data.notices().begin(), data.notices().end());
  return collector.finish(data.name(), notices);
}

}  // namespace

std::vector<SeriesData> read_series(Engine& engine, const SeriesRequest& request, Names& notices) {
  const Source source = pulled(request.source);
  const auto* web = std::get_if<WebFile>(&source.place);
  const std::string path = web != nullptr ? web->url : source.location();
  if (source.database() != nullptr || (source.files() != nullptr && !is_one_file(engine, path)))
    return read_table(Dataset{engine, source}, request, notices);
  ScratchFolder scratch;
  const PlainFile file = FileOpener{engine, {path}, scratch}.open(path, source.reading.encoding, k_series_limit_mb);
  SeriesCollector collector;
  const Timestamp now = request.at.value_or(clock_now());
  std::unordered_map<std::string, Metric> metrics{{"", request.metric.value_or(Metric::named(k_unnamed_metric))}};
  const auto take = [&](const SeriesSample& sample) {
    auto metric = metrics.find(sample.name);
    if (metric == metrics.end()) metric = metrics.emplace(sample.name, Metric::named(sample.name)).first;
    SeriesData* series = collector.series(metric->second, sample.tags, request.metric);
    if (series != nullptr && sample.kind == SeriesKind::counter) series->kind = sample.kind;
    collector.add(series, {sample.is_time_of_file && request.at ? now : sample.time.value_or(now), sample.value});
  };
  if (has_sample_lines(file)) {
    read_sample_lines(file, take);
  } else if (!read_json_results(file, take, notices)) {
    return read_table(Dataset{engine, source, &file}, request, notices);
  }
  if (file.version) file.version->require_current();
  return collector.finish(file.name, notices);
}

}  // namespace tidemark
