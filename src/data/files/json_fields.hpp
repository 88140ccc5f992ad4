#pragma once

#include "data/source/origin.hpp"

namespace tidemark {

/// The keys of JSON records, and after them the keys of the objects within. Every record is looked at, since a key may
/// first appear in the last one. `files` is a list of SQL, and `name` is for messages. Throws Error and QueryError.
[[nodiscard]] std::vector<Origin::Field> json_fields(Engine& engine, const std::string& files, const std::string& name);

}  // namespace tidemark
