#pragma once

#include <functional>
#include <string>

#include "base/node.hpp"
#include "base/text.hpp"
#include "data/lake/places.hpp"

namespace tidemark {

/// Hands over each record of an Avro file, with those of its fields, at any depth, that are named in `wanted` and hold
/// text, bytes, flags, numbers, lists or records. A number that a double cannot hold comes as text, and any other value
/// as an empty list. A record named `partition` comes as the list of all its fields. Throws Error.
void read_avro(const MetadataFile& file, const Names& wanted, const std::function<void(const Node&)>& take);

}  // namespace tidemark
