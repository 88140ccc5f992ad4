#include "history/open/history.hpp"

#include "base/files.hpp"
#include "history/open/open_store.hpp"
#include "history/store/memory_store.hpp"
#include "history/store/overlay_store.hpp"

namespace tidemark {

bool History::exists() {
  if (!store_) store_ = open_if_there(address_);
  return store_ != nullptr;
}

bool History::is_emptied() { return address_.is(Address::Kind::path) && file_exists(address_.text()) && !exists(); }

Store& History::existing() {
  if (!store_) store_ = open_store(address_, Access::read);
  return *store_;
}

Store& History::created_if_missing() {
  // A file that another process has just made may have no tables yet, and was then opened as one that takes no writes.
  const bool serves = store_ && (may_create_ || !address_.is(Address::Kind::path));
  if (!serves) store_ = open_store(address_, Access::write);
  may_create_ = true;
  return *store_;
}

std::unique_ptr<Store> History::scratch_copy() {
  (void)existing();
  return overlay_on(store_);
}

std::unique_ptr<Store> History::scratch_copy_or_empty() {
  return exists() ? overlay_on(store_) : std::make_unique<MemoryStore>();
}

}  // namespace tidemark
