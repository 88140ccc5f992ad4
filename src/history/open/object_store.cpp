#include "history/open/object_store.hpp"

#include <filesystem>

#include "base/files.hpp"
#include "data/storage/s3_client.hpp"
#include "history/store/forwarding_store.hpp"
#include "history/store/retrying.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_object_limit_mb = 1024;
/// A run of many tables reads its history in a transaction for each, and must not ask the server as often.
constexpr Millis k_fresh_for_readers{1000};

class ObjectStore final : public ForwardingStore {
 public:
  ObjectStore(const Address& address, OpenCopy open_copy)
      : name_{ObjectName::parse(address.text())}, open_copy_{std::move(open_copy)} {
    if (name_.key.empty() || name_.key.ends_with('/') || lower(name_.key).ends_with(".json"))
      throw UsageError{{name_.url}, "a repository on S3 is one SQLite file", "name it like s3://bucket/tidemark.db"};
    fetch();
  }

  [[nodiscard]] bool exists() const { return !object_.bytes.empty(); }

  void begin(Access access) override {
    if (access == Access::write || std::chrono::steady_clock::now() - fetched_ > k_fresh_for_readers) fetch();
    if (!copy_) make_copy();
    copy_->begin(access);
    is_writing_ = access == Access::write;
  }

  void commit() override {
    copy_->commit();
    if (!is_writing_) return;
    copy_.reset();  // Only a closed database has all of its rows in the one file.
    std::string bytes = read_file(file_, k_object_limit_mb);
    if (bytes == object_.bytes) return;
    require_conditions();
    if (const std::optional<std::string> tag = client_.put_if(name_, bytes, object_.tag)) {
      object_ = {*tag, std::move(bytes)};
      return;
    }
    // The answer to a first attempt may have been lost, so that the second met our own object.
    fetch();
    if (object_.bytes != bytes)
      throw Overtaken{{name_.url}, "other runs kept changing the repository", "run again when there are fewer"};
  }

  void rollback() noexcept override {
    if (copy_) copy_->rollback();
  }

 private:
  Store& rows() override { return *copy_; }

  void fetch() {
    if (std::optional<WholeObject> newer = client_.get_if_changed(name_, object_.tag, k_object_limit_mb << 20U)) {
      // To go on would judge by no history, or store a run as if it were the first.
      if (exists() && newer->bytes.empty())
        throw Error{{name_.url}, "the repository vanished while it was in use", "restore it from a backup"};
      object_ = std::move(*newer);
      copy_.reset();
    }
    fetched_ = std::chrono::steady_clock::now();
  }

  void make_copy() {
    if (!file_.empty()) std::filesystem::remove(file_);
    file_ = scratch_.new_file_name();
    replace_file(file_, object_.bytes);
    try {
      copy_ = open_copy_(Address{file_});
    } catch (const Error& problem) {
      throw Error{{name_.url}, problem.what(), problem.hint};
    }
  }

  /// On an object of its own, since a server that ignores a condition does write.
  void require_conditions() {
    if (honours_conditions_) return;
    const ObjectName probe = ObjectName::parse(name_.url + ".probe");
    const auto overwrites = [&](const std::string& tag) { return client_.put_if(probe, "probe", tag).has_value(); };
    // The first of two may rightly make it.
    const bool was_missing = overwrites("");
    if ((was_missing && overwrites("")) || overwrites(R"("00000000000000000000000000000000")"))
      throw Error{{name_.url},
                  "the server ignores conditional writes, so one run could erase another's history",
                  "use a server that honours If-Match and If-None-Match on PUT, or a postgresql:// repository"};
    honours_conditions_ = true;
  }

  ObjectName name_;
  OpenCopy open_copy_;
  S3Client client_{AwsSettings::load(), std::nullopt};
  WholeObject object_;
  std::chrono::steady_clock::time_point fetched_;
  ScratchFolder scratch_;
  std::string file_;
  std::unique_ptr<Store> copy_;  // Of `object_`, or null.
  bool is_writing_ = false;
  bool honours_conditions_ = false;
};

}  // namespace

std::unique_ptr<Store> open_object_store(const Address& address, Access access, OpenCopy open_copy) {
  auto store = std::make_unique<ObjectStore>(address, std::move(open_copy));
  return store->exists() || access == Access::write ? std::move(store) : nullptr;
}

}  // namespace tidemark
