#pragma once

#include "front/app/incidents.hpp"

namespace tidemark {

struct AcceptOptions {
  Names ids{};
  RepositoryOptions where{};
  bool all = false;
  bool once = false;
  std::string note{};
  bool undo = false;
  std::string by{};
};

/// Makes incidents the new normal, all of them or none, and returns them as they then stand. Throws Error for an id
/// that no open incident has, and for one that no new normal could end.
[[nodiscard]] IncidentList accept_incidents(const AcceptOptions& options, Timestamp now);

}  // namespace tidemark
