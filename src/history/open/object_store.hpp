#pragma once

#include <functional>
#include <memory>

#include "base/address.hpp"
#include "history/store/store.hpp"

namespace tidemark {

/// Opens a SQLite file here, and makes it a repository if it is empty.
using OpenCopy = std::function<std::unique_ptr<Store>(const Address& file)>;

/// A SQLite repository on S3. A transaction works on a copy, and a commit puts that back unless the object has changed,
/// in which case it throws Overtaken. Null if there is no object and `access` is only to read.
[[nodiscard]] std::unique_ptr<Store> open_object_store(const Address& address, Access access, OpenCopy open_copy);

}  // namespace tidemark
