#pragma once

#include <cstdint>
#include <string_view>

namespace tidemark {

/// Stands for a text that is not kept.
using TextId = std::uint32_t;
[[nodiscard]] TextId text_id(std::string_view text);

}  // namespace tidemark
