#include "logic/incident/growth.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace tidemark {
namespace {

/// A fault has grown markedly when it is this many times as far beyond its bound,
constexpr double k_marked_growth = 2;
/// unless it moved by less than this share of the bound, as one that was barely out does by chance.
constexpr double k_least_move = 0.05;
/// What falls towards 0 can hardly get twice as far, so it has also grown when it is down to this share.
constexpr double k_marked_fall = 1.0 / 3;
/// A watch's signals of less come and go from night to night, while the same fault lasts.
constexpr double k_plain_score = 7;

/// How far the bound is from where such values end, which for a share is at 0 and at 1.
double room_at(double bound, double then, double now) {
  const bool is_share = std::min({bound, then, now}) >= 0 && std::max({bound, then, now}) <= 1;
  return is_share ? std::min(bound, 1 - bound) : std::abs(bound);
}

/// A table that stands still grows older by the time that passes, and by no more.
bool has_aged_markedly(const Failure& then, const Failure& now) {
  const double passed = std::chrono::duration<double>{now.seen - then.seen}.count();
  const double day = std::chrono::duration<double>{k_day}.count();
  return now.value - std::max(0.0, passed) > std::max(k_marked_growth * then.value, then.value + day);
}

bool has_grown(const Failure& then, const Failure& now) {
  if (now.is_signal() && now.status == Status::warn) return false;
  if (now.status > then.status && !now.is_signal()) return true;
  if (now.reason == Reason::overdue) return false;
  if (now.aspect == Aspect::new_value && then.subject != 0 && now.subject != then.subject) return true;
  if (then.nature == Nature::shift && now.nature == Nature::defect && now.aspect != Aspect::rows &&
      now.aspect != Aspect::age)
    return true;
  if (now.aspect == Aspect::age && now.value > then.value && !(then.value < then.lower))
    return has_aged_markedly(then, now);
  if (std::isnan(now.value) || std::isnan(then.value)) return std::isnan(now.value) != std::isnan(then.value);
  const bool is_above = now.value > now.upper;
  // A rule has no bounds to say which way is worse.
  if (!is_above && !(now.value < now.lower))
    return now.reason == Reason::rule_holds && std::min(std::abs(now.value), std::abs(then.value)) <
                                                   k_marked_fall * std::max(std::abs(now.value), std::abs(then.value));
  if (is_above ? then.value < then.lower : then.value > then.upper) return true;
  const double bound = is_above ? now.upper : now.lower;
  const double excess = std::abs(now.value - bound);
  const double excess_then = std::max(0.0, is_above ? then.value - then.upper : then.lower - then.value);
  if (excess >= k_marked_growth * excess_then &&
      excess - excess_then >= k_least_move * room_at(bound, then.value, now.value))
    return true;
  // A weekday's band may lie far below another's.
  const bool has_bounds_above_0 = now.lower > 0 && then.lower > 0;
  return !is_above && has_bounds_above_0 && then.value > 0 &&
         now.value / now.lower <= k_marked_fall * then.value / then.lower;
}

/// Whether a watch's signal only puts into other words what was acknowledged of its column.
bool is_restatement(const Failure& failure, const Failures& known) {
  if (!failure.is_signal()) return false;
  const bool is_plain =
      failure.status == Status::fail && (failure.signal_score >= k_plain_score || failure.aspect == Aspect::defect);
  return std::ranges::any_of(known, [&](const Failure& other) {
    if (other.columns != failure.columns) return false;
    if (failure.is_of_key && other.segment.empty()) return true;
    return other.segment == failure.segment && !is_plain;
  });
}

bool has_moved(const std::optional<Hotspot>& then, const std::optional<Hotspot>& now) {
  if (!then || !now || then->segment.empty() || now->segment.empty()) return false;
  // Two columns may name the same rows, so only another value of the same one is surely elsewhere.
  return then->segment.begin()->first == now->segment.begin()->first && then->segment != now->segment;
}

}  // namespace

bool has_outgrown(const Incident& incident, const Acknowledgement& acknowledgement) {
  return has_moved(acknowledgement.hotspot, incident.hotspot) || has_outgrown(incident, acknowledgement.failures);
}

bool has_outgrown(const Incident& incident, const Failures& known) {
  if (incident.status() > std::ranges::max(known, {}, &Failure::status).status) return true;
  std::map<FailureId, const Failure*> by_id;
  for (const Failure& failure : known) by_id[failure.id] = &failure;
  return std::ranges::any_of(incident.failures, [&](const Failure& now) {
    const auto then = by_id.find(now.id);
    return then != by_id.end() ? has_grown(*then->second, now) : !is_restatement(now, known);
  });
}

}  // namespace tidemark
