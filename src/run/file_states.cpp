#include "run/file_states.hpp"

#include "core/json.hpp"
#include "repository/records.hpp"

namespace tidemark {

FileStates load_file_states(const std::string& location, const Suite& suite) {
  FileStates states;
  if (!suite.source || !suite.source->incremental || !store_exists(location)) return states;
  const auto store = open_store(location, Access::read);
  const Transaction reading{*store, Access::read};
  const auto run = store->series_id({}, suite.tags);
  for (const Record& record : run ? store->records(*run, kind::k_file, {}, {}, k_all) : std::vector<Record>{}) {
    const Node name = parse_json(record.name);
    if (name.list().at(0) == suite.name) states[name.list().at(1).text()] = parse_json(record.body);
  }
  return states;
}

void save_file_states(Store& store, const Suite& suite, const FileStates& changes) {
  for (const auto& [path, state] : changes) {
    const Record record{kind::k_file, check_key(suite.name, path), {}, stored_json(state)};
    const SeriesId run = store.add_series({}, suite.tags);
    state.is_null() ? store.erase_record(run, record) : store.put_record(run, record);
  }
}

}  // namespace tidemark
