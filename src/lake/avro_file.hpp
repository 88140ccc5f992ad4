#pragma once

#include <functional>
#include <string>

#include "core/node.hpp"
#include "core/text.hpp"
#include "lake/places.hpp"

namespace tidemark {

/// Hands over each record of an Avro file, with those of its fields, at any depth, that are named in `wanted` and hold
/// text, bytes, whole numbers, lists or records. Throws Error.
void read_avro(const MetadataFile& file, const Names& wanted, const std::function<void(const Node&)>& take);

}  // namespace tidemark
