#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tidemark {

[[nodiscard]] bool is_zstd(std::string_view head);

/// `name` is what the user calls `path`. `check_size` is told how much has been written. Throws Error.
void unpack_zstd(const std::string& path, const std::string& name, const std::string& target,
                 const std::function<void(std::size_t)>& check_size);

}  // namespace tidemark
