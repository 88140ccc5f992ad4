#pragma once

#include "data/source/origin.hpp"

namespace tidemark {

/// Adds those whose names are still free, up to the limit of columns.
void append_fields(std::vector<Origin::Field>& fields, std::vector<Origin::Field> further);

/// Adds the fields of each struct, at any depth. It reads no file. Throws QueryError.
void add_struct_fields(Engine& engine, std::vector<Origin::Field>& fields);

}  // namespace tidemark
