#pragma once

#include <string>

namespace tidemark {

/// Puts *** in place of the password of each URL and connection string in the text. All that is printed, reported,
/// sent or stored as a message or a record passes through it. It leaves JSON and markup sound.
[[nodiscard]] std::string redacted(std::string text);

}  // namespace tidemark
