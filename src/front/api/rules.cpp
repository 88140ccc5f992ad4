#include "base/yaml.hpp"
#include "logic/rule/judge.hpp"
#include "logic/rule/window.hpp"
#include "tidemark/rule.hpp"

namespace tidemark {

std::vector<Event> judge_events(const std::string& spec, std::span<const Point> series) {
  const Node node = parse_flag_value(spec, "judge");
  return events_of(JudgeRule::parse({node, "", "judge"}).evaluate(series));
}

std::vector<Event> window_events(const std::string& spec, std::span<const Point> series, Timestamp until) {
  const Node node = parse_flag_value(spec, "window");
  return events_of(WindowRule::parse({node, "", "window"}, {}).evaluate(series, until));
}

}  // namespace tidemark
