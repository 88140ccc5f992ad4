#include "tidemark/strategy.hpp"

#include <algorithm>

#include "base/yaml.hpp"
#include "logic/strategy/registry.hpp"

namespace tidemark {

Strategy::Strategy(const std::string& spec, const std::string& time_zone) {
  const Node node = parse_flag_value(spec, "strategy");
  detector_ = parse_strategy({node, "", "strategy"}, Zone{time_zone, {}}).detector;
}

Verdict Strategy::judge(std::span<const Point> history, Point candidate) const {
  return detector_->judge(history, candidate).verdict();
}

std::vector<Verdict> Strategy::detect(std::span<const Point> series, std::size_t begin, std::size_t end) const {
  end = std::min(end, series.size());
  return begin < end ? detector_->detect(series, begin, end) : std::vector<Verdict>{};
}

}  // namespace tidemark
