#include "front/app/fail_on.hpp"

#include <algorithm>
#include <optional>

namespace tidemark {

FailOn FailOn::parse(const Setting& setting) {
  const std::string word = setting.choice({"learning", "warn", "fail", "new", "never"});
  if (word == "new") return {.only_new = true};
  return {word == "never" ? std::nullopt : std::optional{parse_status(word)}};
}

std::string FailOn::word() const { return only_new ? "new" : least ? status_name(*least) : "never"; }

bool FailOn::stops(const Verification& verification) const {
  if (!least) return false;
  if (only_new) {
    return std::ranges::any_of(verification.incidents, [&](const ShownIncident& incident) {
      return !incident.is_quiet && incident.view.state == IncidentState::fresh &&
             incident.view.incident.status() >= *least;
    });
  }
  return std::ranges::any_of(verification.checks, [&](const ShownCheck& check) {
    return check.status >= *least && !check.is_acknowledged && !check.is_quiet;
  });
}

}  // namespace tidemark
