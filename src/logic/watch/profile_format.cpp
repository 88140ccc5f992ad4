#include "logic/watch/profile_format.hpp"

#include <algorithm>
#include <cmath>

#include "base/time.hpp"
#include "logic/model/bounds.hpp"
#include "logic/model/tags.hpp"
#include "logic/watch/past/past_format.hpp"
#include "logic/watch/stored_items.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

/// Each is its text or else its id, and then its count.
Node frequent_node(const std::vector<Frequent>& list) {
  Node::List items;
  for (const Frequent& one : list) {
    items.push_back(one.text ? Node{*one.text} : Node{one.id});
    items.emplace_back(one.count);
  }
  return items;
}

std::vector<Frequent> read_frequent(const Node& node) {
  std::vector<Frequent> list;
  list.reserve(node.list().size() / 2);
  for (StoredItems items{node}; !items.done();) {
    const Node& name = items.next();
    list.push_back(name.is_text() ? Frequent{text_id(name.text()), items.number(), name.text()}
                                  : Frequent{static_cast<TextId>(name.number()), items.number()});
  }
  return list;
}

Node text_node(const TextSummary& text) {
  return Node::List{text.padded, text.non_ascii,     text.garbled,
                    text.upper,  text.lower,         text.numeric,
                    text.length, text.length_spread, frequent_node(text.shapes)};
}

TextSummary read_text(StoredItems in) {
  return {in.number(), in.number(), in.number(),
          in.number(), in.number(), in.number(),
          in.number(), in.number(), read_frequent(in.next())};
}

Node numbers_node(const NumberSummary& numbers) {
  const Quantiles& at = numbers.quantiles;
  return Node::List{numbers.count,
                    numbers.zeros,
                    numbers.negatives,
                    numbers.whole,
                    numbers.decimals,
                    numbers.magnitude,
                    numbers.magnitude_spread,
                    numbers.spread,
                    at.lowest,
                    at.low,
                    at.median,
                    at.high,
                    at.highest,
                    numbers.commas};
}

NumberSummary read_numbers(StoredItems in) {
  return {in.number(), in.number(), in.number(),
          in.number(), in.number(), in.number(),
          in.number(), in.number(), {in.number(), in.number(), in.number(), in.number(), in.number()},
          in.number()};
}

Node times_node(const TimeSummary& times) {
  return Node::List{times.count, times.midnights, times.early, times.median, times.newest};
}

TimeSummary read_times(StoredItems in) { return {in.number(), in.number(), in.number(), in.number(), in.number()}; }

Kind read_kind(const std::string& name) {
  for (int kind = 0; kind < static_cast<int>(Kind::other); ++kind) {
    if (name == kind_name(static_cast<Kind>(kind))) return static_cast<Kind>(kind);
  }
  return Kind::other;
}

Node column_node(const ColumnProfile& column) {
  return Node::List{column.name,
                    kind_name(column.kind),
                    column.filled,
                    column.cells,
                    column.distinct,
                    column.placeholders,
                    column.content,
                    frequent_node(column.values),
                    column.text ? text_node(*column.text) : Node{},
                    column.numbers ? numbers_node(*column.numbers) : Node{},
                    column.times ? times_node(*column.times) : Node{}};
}

ColumnProfile read_column(StoredItems in) {
  ColumnProfile column{
      in.next().text(), read_kind(in.next().text()), in.number(), in.number(), in.number(), in.number(),
      in.id(),          read_frequent(in.next())};
  if (const Node& text = in.next(); !text.is_null()) column.text = read_text(StoredItems{text});
  if (const Node& numbers = in.next(); !numbers.is_null()) column.numbers = read_numbers(StoredItems{numbers});
  if (const Node& times = in.next(); !times.is_null()) column.times = read_times(StoredItems{times});
  return column;
}

/// Most rules end after the first seven.
Node tally_node(const RuleTally& tally) {
  const LearntRule& rule = tally.rule;
  Node::List items{traits_of(rule.form).signal, names_node(rule.columns), tally.broken, tally.rows, tally.evidence,
                   tally.nights_held,           tally.nights_broken};
  if (rule.parameter == 0 && rule.shape.empty() && !traits_of(rule.form).evolves) return items;
  const auto bound = [](double value) { return std::isfinite(value) ? Node{value} : Node{}; };
  items.insert(items.end(), {rule.parameter, rule.shape, bound(rule.lower), bound(rule.upper)});
  for (const KnownValue& known : rule.values)
    items.insert(items.end(), {known.text ? Node{*known.text} : Node{known.id}, known.nights_to_wait});
  return items;
}

RuleTally read_tally(StoredItems in) {
  const std::optional<RuleForm> form = rule_form_of(in.next().text());
  RuleTally tally{.rule = {form.value_or(RuleForm::filled), read_names(in.next())},
                  .broken = in.number(),
                  .rows = in.number(),
                  .evidence = in.number(),
                  .nights_held = static_cast<int>(in.number()),
                  .nights_broken = static_cast<int>(in.number())};
  LearntRule& rule = tally.rule;
  if (!form || rule.columns.size() < traits_of(*form).least_columns) throw damaged_profile("has an unknown rule");
  if (!in.done()) {
    rule.parameter = in.number();
    rule.shape = in.next().text();
    rule.lower = in.next().number_or(rule.lower);
    rule.upper = in.next().number_or(rule.upper);
  }
  while (!in.done()) {
    const Node& name = in.next();
    KnownValue known =
        name.is_text() ? KnownValue{text_id(name.text()), name.text()} : KnownValue{static_cast<TextId>(name.number())};
    known.nights_to_wait = static_cast<int>(in.number());
    rule.values.push_back(std::move(known));
  }
  tally.id = rule.id();
  return tally;
}

Node table_node(const TableProfile& table) {
  Node::List columns;
  for (const ColumnProfile& column : table.columns) columns.push_back(column_node(column));
  Node::List items{table.rows, table.fingerprint, table.sampled, table.distinct, table.all_twice, std::move(columns)};
  if (!table.row_marks.empty()) items.emplace_back(Node::List{table.row_marks.begin(), table.row_marks.end()});
  return items;
}

TableProfile read_table_profile(StoredItems in) {
  TableProfile table{in.number(), in.number(), in.number(), in.number(), in.next().flag()};
  const Node::List& columns = in.next().list();
  table.columns.reserve(columns.size());
  for (const Node& column : columns) table.columns.push_back(read_column(StoredItems{column}));
  if (in.done()) return table;
  for (StoredItems marks{in.next()}; !marks.done();) table.row_marks.push_back(marks.id());
  return table;
}

Node::List topic_items(const Topic& topic) {
  return {tags_to_node(topic.segment), topic.key ? Node{*topic.key} : Node{}, topic.column};
}

Topic read_topic(StoredItems& in) {
  Topic topic{tags_from_node(in.next())};
  if (const Node& key = in.next(); key.is_number()) topic.key = static_cast<TextId>(key.number());
  topic.column = in.next().text();
  return topic;
}

Node fault_node(const Topic& topic, const Fault& fault) {
  Node::List items = topic_items(topic);
  items.insert(items.end(), {nature_name(fault.nature), fault.is_step, fault.is_listed});
  for (const auto& [signal, move] : fault.moves) items.insert(items.end(), {signal, move});
  return items;
}

Fault read_fault(StoredItems& in) {
  if (in.done()) return {};
  Fault fault{parse_nature(in.next().text()).value_or(Nature::defect), in.next().flag(), in.next().flag()};
  while (!in.done()) {
    const std::string& signal = in.next().text();
    fault.moves[signal] = in.next().number_or(0);
  }
  return fault;
}

}  // namespace

Node night_to_node(const WatchedNight& night) {
  const Profile& profile = night.profile;
  Node node;
  node.entry("table") = table_node(profile.table);
  for (const RuleTally& tally : profile.table.rules) node.entry("rules").push(tally_node(tally));
  if (!profile.unwatched.empty()) node.entry("unwatched") = names_node(profile.unwatched);
  if (profile.columns_are_implied) node.entry("implied") = true;
  if (profile.look_back) node.entry("look_back") = look_back_to_node(*profile.look_back);
  for (const Breach& breach : profile.breaches) node.entry("breaches").push(breach_to_node(breach));
  if (profile.ripeness > 0) node.entry("ripeness") = profile.ripeness;
  for (const auto& [tags, table] : profile.segments)
    node.entry("segments").push(Node::List{tags_to_node(tags), table_node(table)});
  for (const auto& [topic, fault] : night.faults) node.entry("faults").push(fault_node(topic, fault));
  for (const Change& change : night.changes) {
    Node::List items = topic_items(change.topic);
    // By its distance, so that it moves with its night into another zone.
    items.insert(items.end(), {(night.time - change.since).count(), nature_name(change.nature), change.signal});
    node.entry("changes").push(std::move(items));
  }
  return node;
}

WatchedNight night_from_node(const Node& node, Timestamp time) {
  WatchedNight night{
      time, {read_table_profile(StoredItems{node["table"]}), read_names(node["unwatched"]), node["implied"] == true}};
  for (const Node& tally : node["rules"].list()) night.profile.table.rules.push_back(read_tally(StoredItems{tally}));
  if (!node["look_back"].is_null()) night.profile.look_back = look_back_from_node(node["look_back"]);
  for (const Node& breach : node["breaches"].list()) night.profile.breaches.push_back(breach_from_node(breach));
  night.profile.ripeness = static_cast<int>(std::clamp<double>(node["ripeness"].number_or(0), 0, k_single_periods));
  for (const Node& segment : node["segments"].list()) {
    StoredItems in{segment};
    const Tags tags = tags_from_node(in.next());
    night.profile.segments[tags] = read_table_profile(StoredItems{in.next()});
  }
  for (const Node& fault : node["faults"].list()) {
    StoredItems in{fault};
    const Topic topic = read_topic(in);
    night.faults[topic] = read_fault(in);
  }
  for (const Node& change : node["changes"].list()) {
    StoredItems in{change};
    night.changes.push_back({read_topic(in), time - Millis{static_cast<std::int64_t>(in.number())},
                             parse_nature(in.next().text()).value_or(Nature::shift), in.next().text()});
  }
  return night;
}

Node keys_to_node(const KeyProfile& keys) {
  Node::List rows;
  rows.reserve(keys.rows.size());
  for (const KeyRow& row : keys.rows) {
    Node::List items{row.id, names_node(row.labels), row.rows};
    for (const double number : row.numbers) items.push_back(std::isfinite(number) ? Node{number} : Node{});
    rows.emplace_back(std::move(items));
  }
  return Node::List{names_node(keys.key), keys.repeated, keys.listed, names_node(keys.columns), std::move(rows)};
}

KeyProfile keys_from_node(const Node& node) {
  StoredItems in{node};
  KeyProfile keys{read_names(in.next()), in.number(), in.next().flag(), read_names(in.next())};
  for (const Node& stored : in.next().list()) {
    StoredItems items{stored};
    KeyRow& row = keys.rows.emplace_back(KeyRow{items.id(), read_names(items.next()), items.number()});
    for (std::size_t i = 0; i < keys.columns.size(); ++i) row.numbers.push_back(items.next().number_or(k_no_value));
  }
  return keys;
}

}  // namespace tidemark
