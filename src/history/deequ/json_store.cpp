#include "history/deequ/json_store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <thread>
#include <tuple>

#include "base/files.hpp"
#include "base/json.hpp"
#include "history/deequ/json_format.hpp"
#include "history/legacy/upgrade.hpp"
#include "history/store/memory_store.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_limit_mb = 512;
constexpr Millis k_wait = std::chrono::minutes{2};

class JsonStore final : public MemoryStore {
 public:
  explicit JsonStore(std::string path) : path_{std::move(path)} {}

  void begin(Access access) override {
    std::unique_ptr<Descriptor> lock = access == Access::write ? take_lock() : nullptr;
    clear();
    if (file_exists(path_)) load();
    take_changed();
    lock_ = std::move(lock);
  }

  void commit() override {
    if (lock_ && (take_changed() || !file_exists(path_))) {
      const std::string text = stored_json(results_of(*this), true) + "\n";
      if (text.size() > k_limit_mb << 20U) {
        throw Error{{path_},
                    fmt::format("the repository would grow past the limit of {} MB", k_limit_mb),
                    "prune it, or move to SQLite with tidemark repo copy"};
      }
      check_json_size(text, path_);
      // Hadoop keeps a checksum beside each local file, and Deequ refuses a file that no longer matches it.
      const std::filesystem::path file = canonical_path(path_);
      ::unlink((file.parent_path() / ("." + file.filename().string() + ".crc")).c_str());
      replace_file(path_, text);
      // A lock that is not empty says that we have written the file, which another writer's rewrite does not.
      std::ignore = ::truncate(lock_path().c_str(), 1);
    }
    lock_.reset();
  }

  void rollback() noexcept override { lock_.reset(); }

  [[nodiscard]] Names notices() const override { return notices_; }

 private:
  [[nodiscard]] std::string lock_path() const { return canonical_path(path_) + ".lock"; }

  /// On a file of its own, since a commit replaces the repository's. Readers need none.
  [[nodiscard]] std::unique_ptr<Descriptor> take_lock() const {
    auto lock = std::make_unique<Descriptor>(::open(lock_path().c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666));
    if (lock->number() < 0) throw_system_error(path_, "lock");
    const auto deadline = std::chrono::steady_clock::now() + k_wait;
    while (::flock(lock->number(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) throw_system_error(path_, "lock");
      if (std::chrono::steady_clock::now() > deadline) {
        throw Error{{path_},
                    "another process has kept the repository locked for two minutes",
                    "run again when it has finished"};
      }
      std::this_thread::sleep_for(Millis{5});
    }
    return lock;
  }

  void load() {
    const std::string text = read_file(path_, k_limit_mb);
    double newest = 0;
    try {
      const Node results = parse_json(text, path_);
      if (!results.is_list()) throw Error{{}, "it is not a list of results"};
      for (const Node& result : results.list()) newest = std::max(newest, result["tidemark"]["version"].number_or(0));
      if (newest == 0 && !results.list().empty() && !file_head(lock_path(), 1).empty()) {
        notices_ = {path_ +
                    " was rewritten without what only Tidemark keeps in it, as Deequ does: verdicts, incidents, marks, "
                    "segments and metrics that Deequ lacks are lost; let only one of the two write it"};
      }
      if (newest <= k_format_version)
        std::ranges::for_each(results.list(), [this](const Node& result) { load_result(*this, result); });
      if (newest > 0) upgrade_rows(*this, static_cast<std::size_t>(std::min<double>(newest, k_format_version)));
    } catch (const Error& problem) {
      throw Error{{path_, problem.where.line},
                  fmt::format("this is not a repository, or it is damaged: {}", problem.what()),
                  "check the path, or restore the file from a backup; it was left as it is"};
    }
    if (newest > k_format_version) {
      throw Error{{path_},
                  fmt::format("the repository has format version {}, which is newer than this program's {}", newest,
                              k_format_version),
                  "upgrade tidemark"};
    }
  }

  std::string path_;
  Names notices_;
  std::unique_ptr<Descriptor> lock_;
};

}  // namespace

std::unique_ptr<Store> open_json_store(const std::string& path) { return std::make_unique<JsonStore>(path); }

}  // namespace tidemark
