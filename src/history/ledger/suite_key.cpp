#include "history/ledger/suite_key.hpp"

#include "base/json.hpp"

namespace tidemark {

Record SuiteKey::encode() const { return {k_kind, suite, {}, stored_json(Node::Map{{"key", key.text()}})}; }

SuiteKey SuiteKey::decode(const Record& record) {
  return {record.name, DigestKey::parse(parse_json(record.body)["key"].text())};
}

std::optional<DigestKey> find_key(const Ledger& ledger, const std::string& suite) {
  const std::optional<SuiteKey> stored = ledger.latest<SuiteKey>(ledger.run_series({}), suite);
  return stored ? std::optional{stored->key} : std::nullopt;
}

DigestKey find_or_make_key(Ledger& ledger, const std::string& suite) {
  if (const std::optional<DigestKey> known = find_key(ledger, suite)) return *known;
  const SuiteKey made{suite, DigestKey::random()};
  ledger.put(ledger.add_run_series({}), made);
  return made.key;
}

}  // namespace tidemark
