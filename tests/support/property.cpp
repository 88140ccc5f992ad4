#include "support/property.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "support/catch.hpp"

namespace tidemark {

std::int64_t any::integer(std::int64_t least, std::int64_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

std::size_t any::size(std::size_t least, std::size_t most) {
  return static_cast<std::size_t>(integer(static_cast<std::int64_t>(least), static_cast<std::int64_t>(most)));
}

std::string any::one_of(const std::vector<std::string>& choices) { return *rc::gen::elementOf(choices); }

std::string any::text(const std::vector<std::string>& pieces) {
  std::string result;
  for (std::size_t count = size(0, 10); count > 0; --count) result += one_of(pieces);
  return result;
}

void check_property(const std::function<bool()>& holds, int draws) {
  rc::detail::TestParams parameters;
  parameters.seed = 20260309;
  parameters.maxSuccess = draws;
  rc::detail::TestListenerAdapter silent;
  const auto result =
      rc::detail::checkTestable([&] { return holds(); }, rc::detail::TestMetadata{}, parameters, silent);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  INFO(report.str());
  CHECK(result.is<rc::detail::SuccessResult>());
}

}  // namespace tidemark
