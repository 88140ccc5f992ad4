#pragma once

#include <memory>

#include "data/database/adbc_settings.hpp"
#include "data/database/database.hpp"

namespace tidemark {

/// Connects on first use. All that it opens share one connection, since a warehouse takes seconds to sign in to.
[[nodiscard]] std::shared_ptr<Connector> adbc_connector(AdbcSettings settings);

}  // namespace tidemark
