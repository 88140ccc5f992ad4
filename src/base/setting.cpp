#include "base/setting.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/mistakes.hpp"

namespace tidemark {

Setting Setting::with(const Node& node) const {
  Setting result = *this;
  result.node_ = &node;
  if (node.line() > 0) result.where_.line = node.line();
  return result;
}

Setting Setting::operator[](std::string_view key) const {
  Setting result = with((*node_)[key]);
  result.name_ = key;
  result.given_ = node_->find(key) != nullptr;
  return result;
}

void Setting::fail(const std::string& problem, const std::string& hint) const {
  throw UsageError{where_, problem, hint};
}

void Setting::allow_only(const Names& keys) const {
  if (!node_->is_map()) fail(fmt::format("{} must be a mapping", name_), "its keys are: " + join(keys, ", "));
  Mistakes mistakes;
  for (const auto& [key, value] : node_->map()) {
    if (is_one_of(key, keys)) continue;
    std::string hint = suggest(key, keys);
    if (contains(key, "\u00A0")) hint = "it has a no-break space in it; type a plain space instead";
    if (value.is_null() && contains(key, ")")) hint = "inside { }, put quotes around a value that has a comma in it";
    mistakes.add({with(value).where_, fmt::format("unknown key {} in {}", excerpt(key), name_), hint});
  }
  mistakes.raise();
}

std::string Setting::text() const {
  if (node_->is_null()) fail(fmt::format("'{}' {}", name_, given_ ? "has no value" : "is missing"));
  if (node_->is_number()) return exact_number(node_->number());
  if (node_->is_flag()) return node_->flag() ? "true" : "false";
  if (!node_->is_text()) fail(fmt::format("'{}' must be a single value", name_), "put quotes around it");
  return node_->text();
}

std::string Setting::choice(const Names& words) const {
  std::string word = lower(text());
  if (!is_one_of(word, words)) fail(fmt::format("unknown {} {}", name_, excerpt(text())), suggest(word, words));
  return word;
}

bool Setting::flag() const {
  const std::string word = lower(text());
  if (is_one_of(word, {"true", "yes", "on"})) return true;
  if (is_one_of(word, {"false", "no", "off"})) return false;
  fail(fmt::format("'{}' must be true or false, not {}", name_, excerpt(text())));
}

double Setting::number() const {
  const auto value = parse_number(text());
  if (!value || !std::isfinite(*value)) {
    fail(fmt::format("'{}' must be a number, not {}", name_, excerpt(text())), "write it like 1234.5");
  }
  return *value;
}

double Setting::number_in(double least, double most) const {
  const double value = number();
  if (value < least && std::isinf(most)) fail(fmt::format("'{}' must be at least {}", name_, short_number(least)));
  if (value < least || value > most) {
    fail(fmt::format("'{}' must be from {} to {}", name_, short_number(least), short_number(most)));
  }
  return value;
}

std::size_t Setting::count(std::size_t least, std::size_t most) const {
  const double value = number_in(static_cast<double>(least), static_cast<double>(most));
  if (value != std::floor(value)) fail(fmt::format("'{}' must be a whole number", name_));
  return static_cast<std::size_t>(value);
}

Duration Setting::duration() const {
  const auto length = parse_duration(text());
  if (!length) fail(fmt::format("'{}' must be a duration, not {}", name_, excerpt(text())), k_duration_hint);
  return *length;
}

Duration Setting::period() const {
  const Duration length = duration();
  if (length.nominal() <= Millis{0} || (length.months > 0 && length.nominal() != Duration{length.months}.nominal()))
    fail(fmt::format("'{}' must be longer than 0, and cannot mix months with other units", name_));
  return length;
}

std::vector<Setting> Setting::items() const {
  if (!given_) return {};
  if (!node_->is_list()) return {*this};
  std::vector<Setting> result;
  for (const Node& item : node_->list()) result.push_back(with(item));
  return result;
}

Names Setting::texts() const {
  Names result;
  for (const Setting& item : items()) result.push_back(item.text());
  return result;
}

Tags Setting::tags() const {
  if (given_ && !node_->is_map()) fail(fmt::format("'{}' must be a mapping", name_), "write it like {env: prod}");
  Tags result;
  for (const auto& [key, value] : node_->map()) {
    if (key.empty()) fail("a tag needs a name");
    result[key] = (*this)[key].text();
  }
  return result;
}

}  // namespace tidemark
