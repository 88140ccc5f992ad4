#include "config/suite/target.hpp"

#include <algorithm>

#include "base/address.hpp"
#include "base/mistakes.hpp"

namespace tidemark {
namespace {

PayloadFormat parse_payload_format(const Setting& setting) {
  const Names names{"json", "skywalking", "slack", "teams"};
  return static_cast<PayloadFormat>(setting.given() ? std::ranges::find(names, setting.choice(names)) - names.begin()
                                                    : 0);
}

Target parse_target(const Setting& setting) {
  const bool detailed = setting.node().is_map();
  if (detailed) setting.allow_only({"url", "format", "name", "headers", "timeout", "retries"});
  const Setting url = detailed ? setting["url"] : setting;
  Target target{"", parse_payload_format(setting["format"]), std::string{trim(url.text())}};
  if (!Address{target.url}.is(Address::Kind::web) || printable(target.url) != target.url)
    url.fail("a webhook's URL must start with http:// or https://, and be one line");
  if (setting["name"].given()) target.name = setting["name"].text();
  for (const auto& [name, value] : setting["headers"].tags()) {
    const bool sound_name = std::ranges::all_of(name, [](char c) { return is_word(c) || c == '-'; });
    if (!sound_name || printable(trim(value)) != trim(value))
      setting["headers"].fail("a header needs a plain name, and a value of one line");
    target.headers.push_back(name + ": " + std::string{trim(value)});
  }
  if (const Setting timeout = setting["timeout"]; timeout.given()) {
    target.timeout = timeout.duration().nominal();
    if (target.timeout <= Millis{0} || target.timeout > std::chrono::minutes{1})
      timeout.fail("'timeout' must be from 1ms to 1m");
  }
  if (setting["retries"].given()) target.retries = setting["retries"].count(0, 5);
  return target;
}

}  // namespace

std::string parse_report_url(const Setting& setting) {
  constexpr std::size_t k_longest = 2000;
  if (!setting.given()) return {};
  std::string url{trim(setting.text())};
  if (!Address{url}.is(Address::Kind::web) || printable(url) != url || contains(url, " ") || url.size() > k_longest)
    setting.fail("'report_url' must start with http:// or https://, and be one word of at most 2,000 characters");
  return url;
}

Names target_names(const Node& targets) {
  Names names;
  Names formats;
  for (const Node& target : targets.is_list() || targets.is_null() ? targets.list() : Node::List{targets}) {
    const std::string& format = formats.emplace_back(target["format"].is_text() ? target["format"].text() : "json");
    const auto place = std::ranges::count(formats, format);
    const Node& name = target["name"];
    const std::string own = name.is_text() ? name.text() : name.is_number() ? exact_number(name.number()) : "";
    names.push_back(!own.empty() ? own : place > 1 ? format + " " + std::to_string(place) : format);
  }
  return names;
}

std::vector<Target> parse_targets(const Setting& setting) {
  const Names names = target_names(setting.node());
  auto name = names.begin();
  std::vector<Target> targets;
  Mistakes mistakes;
  for (const Setting& item : setting.items()) {
    mistakes.attempt([&, own = *name++] {
      Target target = parse_target(item);
      if (target.name.empty()) target.name = own;
      if (std::ranges::count(targets, target.name, &Target::name) > 0)
        item.fail("two webhooks are named " + excerpt(target.name));
      targets.push_back(std::move(target));
    });
  }
  mistakes.raise();
  return targets;
}

}  // namespace tidemark
