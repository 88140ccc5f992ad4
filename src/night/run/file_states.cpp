#include "night/run/file_states.hpp"

namespace tidemark {

FileStates load_file_states(History& history, const Suite& suite) {
  const std::lock_guard lock{history.mutex()};
  FileStates states;
  if (!suite.source || !suite.source->incremental || !history.exists()) return states;
  const Transaction reading{history.existing(), Access::read};
  const Ledger ledger{history.existing()};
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
