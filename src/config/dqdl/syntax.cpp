#include "config/dqdl/syntax.hpp"

#include <algorithm>

#include "config/dqdl/criterion_parser.hpp"
#include "config/dqdl/rules.hpp"

namespace tidemark::dqdl {
namespace {

constexpr std::size_t k_most_labels = 10;

class RuleParser {
 public:
  explicit RuleParser(TokenReader& reader) : reader_{reader} {}

  Rule rule() { return composite(Rule::Connective::any); }

  Tags labels() {
    Tags found;
    const Place place = reader_.peek().place;
    reader_.expect("[");
    while (!reader_.take("]")) {
      const std::string key = reader_.string();
      reader_.expect("=");
      found[key] = reader_.string();
      if (!reader_.peek().is("]")) reader_.expect(",");
    }
    if (found.size() > k_most_labels) throw place.mistake("there are more than the limit of 10 labels");
    return found;
  }

 private:
  /// `and` binds tighter than `or`.
  Rule composite(Rule::Connective connective) {
    const bool is_any = connective == Rule::Connective::any;
    const std::size_t start = reader_.position();
    Rule whole{.place = reader_.peek().place, .connective = connective};
    do whole.parts.push_back(is_any ? composite(Rule::Connective::all) : operand());
    while (reader_.take(is_any ? "or" : "and") || reader_.take(is_any ? "OR" : "AND"));
    if (whole.parts.size() == 1) return std::move(whole.parts[0]);
    whole.text = reader_.text_from(start);
    for (Rule& part : whole.parts) whole.labels.merge(part.labels);
    return whole;
  }

  Rule operand() {
    if (!reader_.take("(")) return simple();
    if (++depth_ > k_most_nesting) throw reader_.peek().place.mistake("rules are nested past the limit of 32 levels");
    Rule inner = rule();
    --depth_;
    reader_.expect(")");
    take_labels(inner);
    return inner;
  }

  bool take_labels(Rule& rule) {
    if (!reader_.take("labels")) return false;
    reader_.expect("=");
    rule.labels = labels();
    return true;
  }

  /// Deequ takes a rule's name after a bare `and` for a column's.
  [[nodiscard]] bool is_parameter(std::size_t ahead) const {
    const Token& token = reader_.peek(ahead);
    if (token.kind != Token::Kind::word)
      return token.kind == Token::Kind::string || token.kind == Token::Kind::constant;
    return !is_one_of(token.text, {"between", "in", "not", "matches", "where", "with", "labels", "and", "AND", "or",
                                   "OR", "of", "OF"}) &&
           !is_one_of(token.text, rule_types());
  }

  void read_parameters(Rule& rule) {
    if (rule.type == "DetectAnomalies" && is_one_of(reader_.peek().text, rule_types()))
      rule.parameters.push_back(reader_.next().text);
    while (true) {
      const bool has_link =
          reader_.peek().kind == Token::Kind::word && is_one_of(reader_.peek().text, {"of", "OF", "and", "AND"});
      if (!is_parameter(has_link ? 1 : 0)) return;
      if (has_link) reader_.next();
      if (reader_.peek().kind == Token::Kind::constant) {
        std::ranges::move(reader_.constant(), std::back_inserter(rule.parameters));
      } else {
        rule.is_for_all_columns = rule.parameters.empty() && reader_.peek().is("AllColumns");
        rule.parameters.push_back(reader_.next().text);
      }
    }
  }

  void read_option(Rule& rule) {
    const Token& key = reader_.next();
    if (key.is("threshold")) {
      rule.threshold = parse_criterion(reader_);
      if (!rule.threshold) throw reader_.unexpected("a condition such as > 0.9");
      return;
    }
    reader_.expect("=");
    rule.options[key.text] = reader_.peek().kind == Token::Kind::word ? reader_.next().text : reader_.string();
  }

  Rule simple() {
    const std::size_t start = reader_.position();
    if (reader_.peek().kind != Token::Kind::word) throw reader_.unexpected("a rule");
    Rule rule{.place = reader_.peek().place, .type = reader_.next().text};
    require_known_type(rule.type, rule.place);
    read_parameters(rule);
    rule.condition = parse_criterion(reader_);
    for (rule.text = reader_.text_from(start);;) {
      const std::size_t clause = reader_.position();
      if (take_labels(rule)) continue;
      if (rule.where.empty() && reader_.take("where")) {
        rule.where = reader_.string();
      } else if (reader_.take("with")) {
        do read_option(rule);
        while (reader_.peek(2).is("=") && !is_one_of(reader_.peek(1).text, rule_types()) &&
               reader_.peek(1).kind == Token::Kind::word && reader_.take(","));
      } else {
        return rule;
      }
      rule.text += " " + reader_.text_from(clause);
    }
  }

  TokenReader& reader_;
  std::size_t depth_ = 0;
};

class RulesetParser {
 public:
  RulesetParser(std::vector<Token> tokens, Mistakes& mistakes) : reader_{std::move(tokens)}, mistakes_{mistakes} {}

  Ruleset parse() {
    const Place start = reader_.peek().place;
    bool has_any = false;
    while (reader_.peek().kind != Token::Kind::end) {
      if (reader_.peek().kind != Token::Kind::word || !reader_.peek(1).is("=")) throw reader_.unexpected("Rules = [");
      const Token& name = reader_.next();
      reader_.next();
      if (name.is("Rules") || name.is("Analyzers")) {
        has_any = has_any || !reader_.peek(1).is("]");
        read_rules(name.is("Rules") ? set_.rules : set_.analyzers);
      } else if (name.is("DefaultLabels")) {
        default_labels_ = RuleParser{reader_}.labels();
      } else if (name.is("Metadata") || name.is("DataSources")) {
        read_mapping(name.is("Metadata") ? Names{"Version"} : Names{"Primary", "AdditionalDataSources"});
      } else if (is_one_of(lower(name.text), {"rules", "analyzers"})) {
        throw name.place.mistake("letter case matters", "write Rules or Analyzers");
      } else {
        reader_.define(name.text, strings());
      }
    }
    if (!has_any) throw start.mistake("there is no rule", "write Rules = [ RowCount > 0 ]");
    for (Rule& rule : set_.rules) rule.labels.insert(default_labels_.begin(), default_labels_.end());
    return std::move(set_);
  }

 private:
  Names strings() {
    if (!reader_.take("[")) return {reader_.string()};
    Names values;
    do values.push_back(reader_.string());
    while (reader_.take(",") && !reader_.peek().is("]"));
    reader_.expect("]");
    return values;
  }

  void read_mapping(const Names& keys) {
    reader_.expect("{");
    while (!reader_.take("}")) {
      const Place place = reader_.peek().place;
      const std::string key = reader_.string();
      if (!is_one_of(key, keys)) throw place.mistake("unknown key " + excerpt(key), suggest(key, keys));
      reader_.expect(":");
      const Names values = strings();
      if (key == "Primary") set_.primary = values[0];
      if (!reader_.peek().is("}")) reader_.expect(",");
    }
  }

  /// To the comma or bracket that ends the rule which starts there.
  void skip_rule(std::size_t start) {
    reader_.move_to(start);
    for (int depth = 0; reader_.peek().kind != Token::Kind::end; reader_.next()) {
      const Token& token = reader_.peek();
      if (depth <= 0 && (token.is(",") || token.is("]"))) return;
      depth += token.is("[") || token.is("(") ? 1 : token.is("]") || token.is(")") ? -1 : 0;
    }
  }

  void read_rules(std::vector<Rule>& rules) {
    reader_.expect("[");
    while (!reader_.take("]")) {
      const std::size_t start = reader_.position();
      const bool is_sound = mistakes_.attempt([&] {
        Rule rule = RuleParser{reader_}.rule();
        if (!reader_.peek().is("]") && !reader_.peek().is(",")) throw reader_.unexpected("a comma or ]");
        rules.push_back(std::move(rule));
      });
      if (!is_sound) skip_rule(start);
      if (reader_.peek().kind == Token::Kind::end) return;
      reader_.take(",");
    }
  }

  TokenReader reader_;
  Mistakes& mistakes_;
  Ruleset set_;
  Tags default_labels_;
};

}  // namespace

Ruleset parse_ruleset(std::string_view text, const std::string& file, Mistakes& mistakes) {
  return RulesetParser{tokens_of(text, {file, 1}), mistakes}.parse();
}

Rule parse_rule(std::string_view text, const Location& where) {
  TokenReader reader{tokens_of(text, where)};
  Rule rule = RuleParser{reader}.rule();
  if (reader.peek().kind != Token::Kind::end) throw reader.unexpected("the end of the rule");
  return rule;
}

}  // namespace tidemark::dqdl
