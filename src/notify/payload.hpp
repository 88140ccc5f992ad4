#pragma once

#include <string>

#include "core/node.hpp"

namespace tidemark {

/// The body that tells a webhook of `events`, which are as `history --events` lists them. Null if the format has
/// nothing to say of them: SkyWalking's knows no recovery.
[[nodiscard]] Node render_payload(const std::string& format, const Node::List& events);

}  // namespace tidemark
