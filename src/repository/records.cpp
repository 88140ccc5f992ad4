#include "repository/records.hpp"

#include "core/json.hpp"
#include "core/tags.hpp"

namespace tidemark {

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
