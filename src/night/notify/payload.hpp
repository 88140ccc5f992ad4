#pragma once

#include <string>

#include "base/node.hpp"
#include "config/suite/target.hpp"

namespace tidemark {

/// The body that tells a webhook of `events`, which are as `history --events` lists them. Null if the format has
/// nothing to say of them: SkyWalking's knows no recovery. `incidents` are those that they name, the most urgent first.
[[nodiscard]] Node render_payload(PayloadFormat format, const Node::List& events, const Node::List& incidents);

}  // namespace tidemark
