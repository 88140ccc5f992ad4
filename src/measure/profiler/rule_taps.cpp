#include "measure/profiler/rule_taps.hpp"

#include <fmt/core.h>

#include <atomic>
#include <deque>

#include "logic/watch/rule_test.hpp"

namespace tidemark {

/// All of one column's rules of text.
class RuleTaps::TextTests {
 public:
  struct Test {
    explicit Test(LearntRule tested) : rule{std::move(tested)} {}
    LearntRule rule;
    std::atomic<double> broken = 0;
  };

  const Test& include(const LearntRule& rule) { return tests_.emplace_back(rule); }

  void add(std::span<const std::string_view> cells) {
    const std::vector<CountedText> counted = count_roughly(cells);
    for (Test& test : tests_) {
      for (const auto& [text, rows] : counted) {
        if (text_breaks(test.rule, text)) test.broken += rows;
      }
    }
  }

 private:
  std::deque<Test> tests_;
};

RuleTaps::Result RuleTaps::add(const RuleTally& before, const std::vector<const Column*>& columns) {
  if (traits_of(before.rule.form).is_of_text) return test_text(before.rule, *columns[0]);
  // A proof that fails costs another scan.
  if (before.broken > 0) return {};
  if (before.rule.form == RuleForm::unique) return prove_unique(*columns[0]);
  if (before.rule.form == RuleForm::settled) return prove_settled(*columns[0], *columns[1]);
  return {};
}

RuleTaps::Result RuleTaps::test_text(const LearntRule& rule, const Column& column) {
  std::shared_ptr<TextTests>& tests = text_tests_[&column];
  if (!tests) {
    tests = std::make_shared<TextTests>();
    aggregates_.push_back(fmt::format("count({}({}))", tap_texts(data_.engine(), feeding<std::string_view>(tests)),
                                      where_filled({}, column.label())));
  }
  return [&test = tests->include(rule)] { return test.broken.load(); };
}

RuleTaps::Result RuleTaps::prove_unique(const Column& column) {
  const Tallies::Entry& proof =
      proofs_.of({TallyRequest::Kind::key_proof, where_filled({&column}, proved_key(column))});
  aggregates_.push_back(proof.aggregate);
  return [&proof] { return proof.tally->frequencies(0) ? std::optional{0.0} : std::nullopt; };
}

RuleTaps::Result RuleTaps::prove_settled(const Column& column, const Column& by) {
  const auto proof = std::make_shared<DependencyProof>();
  const std::string pair = fmt::format("CAST(xor(hash({0}) >> 1, hash({1}) >> {2}) AS BIGINT)", by.cell(),
                                       column.cell(), 64 - DependencyProof::k_value_bits);
  aggregates_.push_back(fmt::format("count({}({}))", tap_integers(data_.engine(), feeding<std::int64_t>(proof)),
                                    where_filled({&column, &by}, pair)));
  return [proof] { return proof->holds() ? std::optional{0.0} : std::nullopt; };
}

std::string RuleTaps::where_filled(const std::vector<const Column*>& columns, const std::string& value) const {
  Names tests;
  if (!in_night_.empty()) tests.push_back(in_night_);
  for (const Column* column : columns) tests.push_back(column->cell() + " IS NOT NULL");
  return tests.empty() ? value : fmt::format("CASE WHEN {} THEN {} END", join(tests, " AND "), value);
}

}  // namespace tidemark
