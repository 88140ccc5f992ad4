#include "repository/records.hpp"

#include "core/json.hpp"
#include "core/tags.hpp"

namespace tidemark {

Node Progress::to_node() const {
  Node body = Node::Map{};
  if (through) body.entry("through") = to_millis(*through);
  if (window) {
    body.entry("window") = Node::Map{{"step", window->step.count()},
                                     {"next", window->state.next},
                                     {"counter", window->state.counter},
                                     {"countdown", window->state.countdown},
                                     {"checked", window->checked}};
  }
  return body;
}

Progress Progress::from_node(const Node& body) {
  Progress progress;
  if (body["through"].is_number()) progress.through = from_millis(body["through"].number());
  if (const Node& window = body["window"]; window.is_map()) {
    const auto whole = [&](const char* key) { return static_cast<std::int64_t>(window[key].number()); };
    progress.window = {Millis{whole("step")}, {whole("next"), whole("counter"), whole("countdown")}, whole("checked")};
  }
  return progress;
}

std::string check_key(const std::string& suite, const std::string& check) {
  return stored_json(Node::List{suite, check});
}

Node latest_record(Store& store, SeriesId series, const std::string& kind, const std::string& name, TimeRange range) {
  const std::vector<Record> found = store.records(series, kind, name, range, 1);
  return found.empty() ? Node{} : parse_json(found[0].body);
}

void put_labels(Store& store, const Tags& tags, Timestamp time, const std::string& suite, const Tags& labels) {
  const Record record{kind::k_labels, suite, time, stored_json(tags_to_node(labels))};
  if (!labels.empty()) {
    store.put_record(store.add_series({}, tags), record);
  } else if (const auto run = store.series_id({}, tags)) {
    store.erase_record(*run, record);
  }
}

}  // namespace tidemark
