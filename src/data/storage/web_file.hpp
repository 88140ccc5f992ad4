#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"

namespace tidemark {

/// Copies what an http or https URL holds into the file `target`, whole. Throws Error, without the URL's secrets.
void download(const std::string& url, const std::string& target, std::optional<Millis> timeout);

}  // namespace tidemark
