#include "config/draft/skywalking.hpp"

#include <fmt/core.h>

#include <map>

#include "base/files.hpp"
#include "base/setting.hpp"
#include "base/yaml.hpp"
#include "config/draft/mqe.hpp"
#include "logic/rule/window.hpp"

namespace tidemark {
namespace {

class Converter {
 public:
  explicit Converter(int version) : version_{version} {}

  SuiteDraft convert(const Setting& root) {
    if (!root["rules"].node().is_map()) root.fail("there are no rules here", "give SkyWalking's alarm-settings.yml");
    for (const auto& [name, rule] : root["rules"].node().map()) add_rule(name, root["rules"][name]);
    if (root["composite-rules"].node().is_map()) {
      for (const auto& [name, rule] : root["composite-rules"].node().map())
        add_composite(name, root["composite-rules"][name]);
    }
    if (checks_.empty()) root.fail("none of the rules can be carried over", join(left_out_, "; "));
    const Node notify = hooks(root);
    std::string heading =
        fmt::format("Window rules that count as SkyWalking {} does. Record each metric with the tag entity.", version_);
    for (const std::string& note : left_out_) heading += "\nNot carried over: " + printable(note);
    SuiteDraft draft{{{.comment = heading},
                      {"max_age", "10m",
                       "SkyWalking says nothing of a service that stops reporting. Here it fails after this long."}},
                     checks_,
                     left_out_};
    if (!notify.is_null()) draft.settings.push_back({.key = "notify", .value = notify, .has_variables = true});
    return draft;
  }

 private:
  Node hooks(const Setting& root) {
    std::size_t urls = 0;
    for (const auto& [key, value] : root.node().map()) {
      if (key == "rules" || key == "composite-rules" || value.is_null()) continue;
      if (key == "webhooks") {
        urls += root[key].items().size();
      } else if (key == "hooks" && value.is_map()) {
        urls += default_webhooks(root[key]);
      } else {
        left_out_.push_back(key + ", for which there is only notify");
      }
    }
    Node targets;
    for (std::size_t i = 1; i <= urls; ++i) {
      targets.push(Node::Map{{"url", fmt::format("${{WEBHOOK_URL_{}}}", i)}, {"format", "skywalking"}});
      left_out_.push_back(fmt::format("the URL of webhook {0}, which may be a secret; set WEBHOOK_URL_{0}", i));
    }
    return targets;
  }

  /// Counts the URLs. Since 9.6, hooks are listed by their type and then by a name.
  std::size_t default_webhooks(const Setting& hooks) {
    std::size_t urls = 0;
    for (const auto& [type, named] : hooks.node().map()) {
      if (!named.is_map()) continue;
      for (const auto& [name, keys] : named.map()) {
        const Setting hook = hooks[type][name];
        if (type == "webhook" && hook["is-default"].given() && hook["is-default"].flag()) {
          urls += hook["urls"].items().size();
        } else {
          left_out_.push_back(fmt::format("the hook {}.{}, for which there is only notify", type, name));
        }
      }
    }
    return urls;
  }

  /// One metric with its window, for a rule that has the keys op and count.
  [[nodiscard]] Node test(const Setting& rule, const std::string& metric, const std::string& threshold) const {
    return test(rule, metric, rule["op"].text(), threshold,
                rule["count"].given() ? std::max(0.0, rule["count"].number()) : 1);
  }

  [[nodiscard]] Node test(const Setting& rule, const std::string& metric, const std::string& op,
                          const std::string& threshold, double count) const {
    const auto number = [&](const char* key, double fallback) {
      return rule[key].given() ? std::max(0.0, rule[key].number()) : fallback;
    };
    const double period = number("period", 1);
    Node window = Node::Map{{"op", op}, {"threshold", threshold}, {"period", period}, {"count", count}};
    if (version_ < 8) window.entry("confirm") = count;
    window.entry("silence_period") = number("silence-period", version_ < 8 ? 0 : period);
    for (const auto& [theirs, ours] :
         {std::pair{"include-names", "include_names"}, std::pair{"exclude-names", "exclude_names"},
          std::pair{"include-names-regex", "include_pattern"}, std::pair{"exclude-names-regex", "exclude_pattern"},
          std::pair{"message", "message"}}) {
      if (!rule[theirs].node().is_null()) window.entry(ours) = rule[theirs].node();
    }
    (void)WindowRule::parse(rule.with(window), {});
    if (window["message"].is_text()) window.entry("message") = replace_all(window["message"].text(), "{id}", "{name}");
    return Node::Map{{"metric", metric}, {"window", window}};
  }

  void add_rule(const std::string& name, const Setting& rule) {
    if (!name.ends_with("_rule"))
      return left_out_.push_back(name + ", which SkyWalking ignores too, as its name does not end in _rule");
    if (rule.node().is_map()) {
      for (const auto& [key, value] : rule.node().map()) {
        const Names known{"metrics-name",
                          "indicator-name",
                          "op",
                          "threshold",
                          "period",
                          "count",
                          "silence-period",
                          "message",
                          "include-names",
                          "exclude-names",
                          "include-names-regex",
                          "exclude-names-regex",
                          "only-as-condition",
                          "expression"};
        if (!is_one_of(key, known)) left_out_.push_back(fmt::format("the key {} of {}", key, name));
      }
    }
    if (rule["expression"].given()) return add_expression(name, rule);
    const std::string metric = rule[rule["indicator-name"].given() ? "indicator-name" : "metrics-name"].text();
    const Names thresholds = split(rule["threshold"].text(), ',');
    Node body =
        thresholds.size() == 1 ? test(rule, metric, thresholds[0]) : percentiles(name, rule, metric, thresholds);
    if (body.is_null()) return;
    if (!rule["only-as-condition"].given() || !rule["only-as-condition"].flag()) add_check(name, body);
    bodies_[name] = std::move(body);
  }

  void add_expression(const std::string& name, const Setting& rule) {
    const std::string expression = rule["expression"].text();
    MqeCondition condition;
    try {
      condition = parse_mqe(expression);
    } catch (const Error& problem) {
      return left_out_.push_back(fmt::format("{}, since {}", name, problem.what()));
    }
    Names percentiles;
    add_check(name, tests_of(condition, rule, percentiles));
    if (!percentiles.empty())
      left_out_.push_back(
          fmt::format("{} as one metric of several percentiles; record {}", name, join(percentiles, ", ")));
  }

  [[nodiscard]] Node tests_of(const MqeCondition& condition, const Setting& rule, Names& percentiles) const {
    if (const std::optional<MinuteCount>& minutes = condition.count) {
      if (minutes->is_percentile) percentiles.push_back(minutes->metric);
      return test(rule, minutes->metric, std::string{operator_text(minutes->threshold.op)},
                  exact_number(minutes->threshold.value), minutes->count);
    }
    Node::List parts;
    for (const MqeCondition& part : condition.parts) parts.push_back(tests_of(part, rule, percentiles));
    return joined(condition.needs_all ? "all_of" : "any_of", parts);
  }

  Node percentiles(const std::string& name, const Setting& rule, const std::string& metric, const Names& thresholds) {
    const Names ranks{"p50", "p75", "p90", "p95", "p99"};
    Node::List parts;
    for (std::size_t i = 0; i < std::min(thresholds.size(), ranks.size()); ++i) {
      if (trim(thresholds[i]) != "-")
        parts.push_back(test(rule, metric + "_" + ranks[i], std::string{trim(thresholds[i])}));
    }
    left_out_.push_back(
        fmt::format("{0} as one value of several percentiles; record each as its own metric, such as {1}_p50, and note "
                    "that minutes are now counted for each alone",
                    name, metric));
    return joined("any_of", parts);
  }

  /// Null without parts.
  static Node joined(const std::string& key, const Node::List& parts) {
    if (parts.size() < 2) return parts.empty() ? Node{} : parts[0];
    return Node::Map{{key, parts}};
  }

  void add_composite(const std::string& name, const Setting& rule) {
    Node::List alternatives;
    for (const std::string& alternative : split(replace_all(rule["expression"].text(), "||", "|"), '|')) {
      Node::List parts;
      for (const std::string& part : split(replace_all(alternative, "&&", "&"), '&')) {
        const auto body = bodies_.find(std::string{trim(part)});
        if (body == bodies_.end())
          return left_out_.push_back(
              name + ", whose expression has brackets or names an unknown rule; write it with all_of and any_of");
        parts.push_back(body->second);
      }
      alternatives.push_back(joined("all_of", parts));
    }
    add_check(name, joined("any_of", alternatives));
    if (rule["message"].given()) left_out_.push_back("the message of " + name + "; those of its parts are shown");
  }

  void add_check(const std::string& name, const Node& body) {
    Node::Map keys{{"name", name}};
    keys.insert(keys.end(), body.map().begin(), body.map().end());
    checks_.push_back({keys});
  }

  int version_;
  std::vector<CheckDraft> checks_;
  std::map<std::string, Node> bodies_;
  Names left_out_;
};

}  // namespace

SuiteDraft convert_skywalking(const std::string& path, int version) {
  const Node document = parse_yaml(read_file(path, 4), path);
  return Converter{version}.convert({document, path, "the file"});
}

}  // namespace tidemark
