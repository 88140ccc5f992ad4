#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace tidemark {

// A process that is killed cannot remove its temporary files, which may be large or private. So the next one does.

/// Spares the file or folder for as long as it is open.
void hold_in_use(const Descriptor& own);
/// Removes the entries of this user that have such a name, and that no process holds.
void remove_leftovers(const std::string& folder, const std::function<bool(std::string_view)>& is_ours);

}  // namespace tidemark
