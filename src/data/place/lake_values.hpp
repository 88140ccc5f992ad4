#pragma once

#include <span>
#include <string>

#include "data/files/parquet_schema.hpp"

namespace tidemark {

// A table's schema decides what its files mean, at any depth. They may name, order and type a field otherwise.

/// The place of the field among those that a file has beside each other. Nothing if the file lacks it.
[[nodiscard]] std::optional<std::size_t> find_stored(const LakeColumn& wanted, std::span<const StoredField> stored);

/// SQL that makes the table's value from `sql`, which is the file's.
[[nodiscard]] std::string lake_value(const LakeColumn& wanted, const StoredField& stored, const std::string& sql);

}  // namespace tidemark
