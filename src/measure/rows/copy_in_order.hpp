#pragma once

#include <string>

#include "data/engine/engine.hpp"

namespace tidemark {

/// Runs a COPY statement on one thread. Several would keep the order only by holding much of the table in memory.
/// Throws QueryError.
void copy_in_order(Engine& engine, const std::string& statement);

}  // namespace tidemark
