#include "logic/model/alarm.hpp"

namespace tidemark {

std::optional<Event> Alarm::observe(Timestamp time, bool failing, const Restraint& restraint) {
  if (!failing) return last_.problem ? std::optional{last_ = {time, false, 1}} : std::nullopt;
  const int step = last_.problem ? last_.step + 1 : 1;
  const bool too_soon = last_.problem && (time <= last_.time || restraint.evidence_from <= last_.time ||
                                          time - last_.time < restraint.min_interval);
  if (restraint.silenced || step > restraint.max_step || too_soon) return std::nullopt;
  return last_ = {time, true, step};
}

}  // namespace tidemark
