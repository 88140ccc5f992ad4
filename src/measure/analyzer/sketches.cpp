#include "measure/analyzer/sketches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "data/database/sql.hpp"

namespace tidemark {
namespace {

constexpr unsigned k_index_bits = 14;
constexpr std::size_t k_registers = std::size_t{1} << k_index_bits;
constexpr unsigned k_rank_bits = 64 - k_index_bits;
constexpr std::size_t k_most_listed = 1024;
constexpr std::size_t k_hash_digits = 16;
constexpr char k_rank_zero = '0';

/// A state's rows are {hashes in hexadecimal, null} or {null, one letter for each register}.
class DistinctSketch {
 public:
  explicit DistinctSketch(const Table& rows) {
    for (const Row& row : rows) row.at(0).is_text() ? add_hashes(row[0].text()) : add_registers(row.at(1).text());
  }

  [[nodiscard]] Row packed() const {
    if (!is_exact()) return {Node{}, ranks_};
    std::string listed;
    for (const std::uint64_t hash : hashes_) listed += fmt::format("{:016x}", hash);
    return {listed, Node{}};
  }

  /// Ertl's improved estimator (2017), which needs no table of corrections.
  [[nodiscard]] double count() const {
    if (is_exact()) return static_cast<double>(hashes_.size());
    const auto registers = static_cast<double>(k_registers);
    double empty = static_cast<double>(std::ranges::count(ranks_, k_rank_zero)) / registers;
    double sigma = empty;
    for (int doubling = 0; doubling < 64 && empty < 1; ++doubling) sigma += std::ldexp(empty *= empty, doubling);
    double total = registers * sigma;
    for (const char rank : ranks_) total += rank == k_rank_zero ? 0 : std::ldexp(1, k_rank_zero - rank);
    return std::round(registers * registers / (2 * std::numbers::ln2) / total);
  }

 private:
  [[nodiscard]] bool is_exact() const { return !has_registers_ && hashes_.size() <= k_most_listed; }

  void add_hashes(std::string_view text) {
    for (; text.size() >= k_hash_digits; text.remove_prefix(k_hash_digits)) {
      std::uint64_t hash = 0;
      std::from_chars(text.data(), text.data() + k_hash_digits, hash, 16);
      if (is_exact()) hashes_.insert(hash);
      const int rank = std::min<int>(std::countl_zero(hash << k_index_bits), k_rank_bits) + 1;
      char& known = ranks_[hash >> k_rank_bits];
      known = std::max(known, static_cast<char>(k_rank_zero + rank));
    }
  }

  void add_registers(std::string_view ranks) {
    has_registers_ = true;
    for (std::size_t i = 0; i < std::min(ranks.size(), k_registers); ++i) ranks_[i] = std::max(ranks_[i], ranks[i]);
  }

  std::set<std::uint64_t> hashes_;
  std::string ranks_ = std::string(k_registers, k_rank_zero);
  bool has_registers_ = false;
};

struct Bucket {
  double count = 0;
  double least = k_infinity;
  double most = -k_infinity;
};

/// Each row is a sign, a bucket's number, and its count, least and greatest value.
Row quantiles_in(const Table& rows, const std::vector<double>& positions) {
  std::map<std::pair<double, double>, Bucket> buckets;
  double total = 0;
  for (const Row& row : rows) {
    Bucket& bucket = buckets[{row.at(0).number(), row[0].number() * row.at(1).number()}];
    bucket = {bucket.count + row.at(2).number(), std::min(bucket.least, row.at(3).number()),
              std::max(bucket.most, row.at(4).number())};
    total += row[2].number();
  }
  Row cells;
  for (const double position : total > 0 ? positions : std::vector<double>{}) {
    double rank = std::max(1.0, total - std::floor(total - position * total));
    auto bucket = buckets.begin();
    for (; rank > bucket->second.count; ++bucket) rank -= bucket->second.count;
    cells.emplace_back(2 * rank <= bucket->second.count + 1 ? bucket->second.least : bucket->second.most);
  }
  return cells;
}

}  // namespace

Plan sketch_distinct(const Column& column) {
  const std::string text = column.kind() == Kind::number ? column.label() : "CAST(" + column.key() + " AS VARCHAR)";
  // MD5, since DuckDB's own hash may change. Of many values, only the least hash of each register says anything.
  const auto query = [text](const Scope& scope) {
    return fmt::format(
        R"(SELECT {0}, string_agg(lpad(hex(hashed), 16, '0'), ''), CAST(NULL AS VARCHAR) FROM (
SELECT {0}, min(hashed) AS hashed FROM (SELECT {0}, md5_number_lower(x) AS hashed, count(*) OVER (PARTITION BY {0}) AS n
  FROM (SELECT DISTINCT {0}, {1} AS x FROM {2}) WHERE x IS NOT NULL)
GROUP BY {0}, CASE WHEN n > 2 * {3} THEN hashed >> {4} ELSE hashed END) GROUP BY {0})",
        scope.keys, text, scope.rows, k_most_listed, k_rank_bits);
  };
  return {.query = query,
          .finish = [](const State& state) { return Measurement::of(DistinctSketch{state.rows}.count()); },
          .pack = [](const Table& rows) { return Table{DistinctSketch{rows}.packed()}; }};
}

Plan sketch_quantiles(const std::string& number, std::vector<double> positions, double error,
                      std::function<Measurement(const State&)> finish) {
  const auto query = [number, error](const Scope& scope) {
    return fmt::format(
        "SELECT {0}, CAST(sign(x) AS DOUBLE) AS side, CASE WHEN x = 0 THEN 0 ELSE floor(ln(abs(x)) / {3}) END AS "
        "bucket, "
        "count(*), min(x), max(x) FROM (SELECT {0}, {1} AS x FROM {2}) WHERE x IS NOT NULL GROUP BY {0}, side, bucket",
        scope.keys, number, scope.rows, sql_number(std::log1p(error)));
  };
  return {.query = query, .finish = [positions = std::move(positions), finish = std::move(finish)](const State& state) {
            return finish({.cells = quantiles_in(state.rows, positions)});
          }};
}

}  // namespace tidemark
