#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "base/address.hpp"
#include "history/store/store.hpp"

namespace tidemark {

/// A repository, for as long as one command lasts. It is opened when it is first needed. Its members throw Error.
class History {
 public:
  explicit History(Address address) : address_{std::move(address)} {}

  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] bool exists();
  /// Whether a file of no bytes lies in its place, as after a copy that failed.
  [[nodiscard]] bool is_emptied();

  /// It must be there.
  [[nodiscard]] Store& existing();
  [[nodiscard]] Store& created_if_missing();
  /// For as long as suites are measured side by side, each holds it while it uses the repository.
  [[nodiscard]] std::mutex& mutex() { return mutex_; }
  /// Takes writes, and keeps them in memory.
  [[nodiscard]] std::unique_ptr<Store> scratch_copy();
  /// The same, but empty if there is no repository.
  [[nodiscard]] std::unique_ptr<Store> scratch_copy_or_empty();

 private:
  Address address_;
  std::shared_ptr<Store> store_;
  bool may_create_ = false;
  std::mutex mutex_;
};

/// The repositories of one command. Suites that name the same one share it.
class Histories {
 public:
  [[nodiscard]] History& at(const Address& address) {
    return all_.try_emplace(address.identity(), address).first->second;
  }

 private:
  std::map<std::string, History> all_;
};

}  // namespace tidemark
