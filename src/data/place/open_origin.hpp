#pragma once

#include <memory>

#include "data/files/plain_file.hpp"
#include "data/source/origin.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// Adds to `notices` what it leaves out or assumes. `opened` is the source's one file, where the caller has already
/// opened it: standard input cannot be read twice. Throws Error.
[[nodiscard]] std::unique_ptr<Origin> open_origin(Engine& engine, const Source& source, const PlainFile* opened,
                                                  Names& notices);

}  // namespace tidemark
