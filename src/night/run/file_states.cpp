#include "night/run/file_states.hpp"
#include "history/open/open_store.hpp"

namespace tidemark {

FileStates load_file_states(const std::string& location, const Suite& suite) {
  FileStates states;
  if (!suite.source || !suite.source->incremental || !store_exists(location)) return states;
  const auto store = open_store(location, Access::read);
  const Transaction reading{*store, Access::read};
  const Ledger ledger{*store};
  for (FileState& file : ledger.all<FileState>(ledger.run_series(suite.tags))) {
    if (file.suite == suite.name) states[file.path] = std::move(file.state);
  }
  return states;
}

void save_file_states(Ledger& ledger, const Suite& suite, const FileStates& changes) {
  for (const auto& [path, state] : changes) {
    const FileState file{suite.name, path, state};
    const SeriesId run = ledger.add_run_series(suite.tags);
    state.is_null() ? ledger.erase(run, file) : ledger.put(run, file);
  }
}

}  // namespace tidemark
