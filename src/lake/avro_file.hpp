#pragma once

#include <functional>
#include <string>

#include "core/node.hpp"
#include "core/text.hpp"

namespace tidemark {

/// Hands over each record of an Avro file, with those of its fields, at any depth, that are named in `wanted` and hold
/// text, whole numbers or records. Throws Error.
void read_avro(const std::string& path, const Names& wanted, const std::function<void(const Node&)>& take);

}  // namespace tidemark
