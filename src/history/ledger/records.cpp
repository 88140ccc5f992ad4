#include "history/ledger/records.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/json.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

constexpr std::array k_mark_names{"exclude", "baseline", "retire"};

std::string text_or_empty(const Node& node) { return node.is_text() ? node.text() : ""; }

Node announcement_node(const Announcement& said) {
  return Node::Map{{"check", said.check_name}, {"status", said.problem ? "problem" : "ok"},
                   {"step", said.step},        {"check_status", status_name(said.check_status)},
                   {"value", said.value},      {"message", said.message}};
}

/// Format 1 has no name here, since its key was the name.
Announcement read_announcement(const Node& node, const CheckId& check) {
  return {node["check"].is_text() ? node["check"].text() : check.key,
          node["status"] == "problem",
          static_cast<int>(node["step"].number()),
          parse_status(node["check_status"].text()),
          node["value"].number_or(k_no_value),
          node["message"].text()};
}

}  // namespace

std::string record_name(const std::string& suite, const std::string& own) {
  return stored_json(Node::List{suite, own});
}

std::pair<std::string, std::string> split_record_name(std::string_view name) {
  const Node parts = parse_json(name);
  return {parts.list().at(0).text(), parts.list().at(1).text()};
}

std::string mark_name(MarkKind kind) { return k_mark_names.at(static_cast<std::size_t>(kind)); }

std::optional<MarkKind> parse_mark(std::string_view name) {
  const auto* found = std::ranges::find(k_mark_names, name);
  if (found == k_mark_names.end()) return std::nullopt;
  return static_cast<MarkKind>(found - k_mark_names.begin());
}

Record Mark::encode() const {
  Node body = Node::Map{};
  // By its distance, so that it moves with the mark into another zone.
  if (through != Timestamp::max()) body.entry("for") = (through - time).count();
  if (!incident.empty()) body.entry("incident") = incident;
  if (!by.empty()) body.entry("by") = by;
  if (!note.empty()) body.entry("note") = note;
  return {k_kind, mark_name(kind), time, stored_json(body)};
}

Mark Mark::decode(const Record& record) {
  const std::optional<MarkKind> kind = parse_mark(record.name);
  if (!kind) throw Error{{}, "the repository has an unknown mark, " + excerpt(record.name), "upgrade tidemark"};
  const Node body = parse_json(record.body);
  const Node& length = body["for"];
  return {*kind,
          record.time,
          length.is_number() ? record.time + Millis{static_cast<std::int64_t>(length.number())} : Timestamp::max(),
          text_or_empty(body["incident"]),
          text_or_empty(body["by"]),
          text_or_empty(body["note"])};
}

Record Owner::encode() const {
  Node body = Node::Map{{"file", file}, {"data", data}};
  if (coarse_through) body.entry("coarse") = to_millis(*coarse_through);
  return {k_kind, suite, since, stored_json(body)};
}

Owner Owner::decode(const Record& record) {
  const Node body = parse_json(record.body);
  return {record.name, record.time, text_or_empty(body["file"]), text_or_empty(body["data"]),
          body["coarse"].is_number() ? std::optional{from_millis(body["coarse"].number())} : std::nullopt};
}

Record Labels::encode() const { return {k_kind, suite, time, stored_json(tags_to_node(redacted(labels)))}; }

Labels Labels::decode(const Record& record) {
  return {record.name, record.time, tags_from_node(parse_json(record.body))};
}

CursorId CursorId::from_name(const std::string& name) {
  const std::size_t path = name.rfind(']') + 1;
  auto [suite, key] = split_record_name(std::string_view{name}.substr(0, path));
  return {{std::move(suite), std::move(key)}, name.substr(path)};
}

Record Cursor::encode() const {
  Node body = Node::Map{};
  if (progress.through) body.entry("through") = to_millis(*progress.through);
  if (const std::optional<WindowCursor>& window = progress.window) {
    body.entry("window") = Node::Map{{"step", window->step.count()},
                                     {"next", window->state.next},
                                     {"counter", window->state.counter},
                                     {"countdown", window->state.countdown},
                                     {"checked", window->checked}};
  }
  return {k_kind, id.name(), time, stored_json(body)};
}

Cursor Cursor::decode(const Record& record) {
  const Node body = parse_json(record.body);
  Progress progress;
  if (body["through"].is_number()) progress.through = from_millis(body["through"].number());
  if (const Node& window = body["window"]; window.is_map()) {
    const auto whole = [&](const char* key) { return static_cast<std::int64_t>(window[key].number()); };
    progress.window = {Millis{whole("step")}, {whole("next"), whole("counter"), whole("countdown")}, whole("checked")};
  }
  return {CursorId::from_name(record.name), record.time, progress};
}

Record PatternCursor::encode() const {
  Node::Map keys;
  for (const auto& [key, seen] : through) keys.emplace_back(key, to_millis(seen));
  const Node body = Node::Map{{"until", to_millis(until)}, {"newest", to_millis(newest)}, {"keys", keys}};
  return {k_kind, id.name(), time, stored_json(body)};
}

PatternCursor PatternCursor::decode(const Record& record) {
  const Node body = parse_json(record.body);
  PatternCursor cursor{CursorId::from_name(record.name), record.time, from_millis(body["until"].number()),
                       from_millis(body["newest"].number())};
  for (const auto& [key, seen] : body["keys"].map()) cursor.through[key] = from_millis(seen.number());
  return cursor;
}

Record AlarmEvent::encode() const {
  Node body = announcement_node(latest);
  for (const Announcement& said : earlier) body.entry("earlier").push(announcement_node(said));
  return {k_kind, record_name(check), time, strict_json(body)};
}

AlarmEvent AlarmEvent::decode(const Record& record) {
  auto [suite, key] = split_record_name(record.name);
  AlarmEvent event{{std::move(suite), std::move(key)}, record.time};
  const Node body = parse_json(record.body);
  event.latest = read_announcement(body, event.check);
  for (const Node& said : body["earlier"].list()) event.earlier.push_back(read_announcement(said, event.check));
  return event;
}

Record Letter::encode() const {
  return {k_kind, record_name(suite, target), queued,
          stored_json(Node::Map{{"events", events}, {"incidents", incidents}, {"not_before", to_millis(not_before)}})};
}

Letter Letter::decode(const Record& record) {
  auto [suite, target] = split_record_name(record.name);
  const Node body = parse_json(record.body);
  return {std::move(suite),      std::move(target),        record.time,
          body["events"].list(), body["incidents"].list(), from_millis(body["not_before"].number_or(0))};
}

Record FileState::encode() const { return {k_kind, record_name(suite, path), {}, stored_json(state)}; }

FileState FileState::decode(const Record& record) {
  auto [suite, path] = split_record_name(record.name);
  return {std::move(suite), std::move(path), parse_json(record.body)};
}

}  // namespace tidemark
