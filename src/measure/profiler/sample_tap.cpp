#include "measure/profiler/sample_tap.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <map>
#include <mutex>

#include "data/engine/tap.hpp"

namespace tidemark {

std::int64_t sample_rate(double rows, double most_sampled) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(rows / most_sampled))));
}

class SampleTap::Rows {
 public:
  explicit Rows(double most_sampled) : most_sampled_{most_sampled} {}

  void sieve(std::span<const std::int64_t> hashes, std::span<bool> pass) {
    passed_ += hashes.size();
    std::ranges::transform(hashes, pass.begin(), [now = rate()](std::int64_t hash) { return is_taken(hash, now); });
  }

  void add(std::int64_t hash, TappedCells cells) {
    Packed row;
    row.sizes.reserve(cells.size());
    for (const std::optional<std::string_view>& cell : cells) {
      row.sizes.push_back(cell ? static_cast<std::uint32_t>(cell->size()) : k_null);
      row.text += cell.value_or("");
    }
    const std::lock_guard lock{mutex_};
    ++kept_.try_emplace(hash, std::move(row)).first->second.repeats;
    thin_out();
  }

  void replay(const Database::RowReader& visit) {
    thin_out();
    std::vector<Value> values;
    for (const auto& [hash, row] : kept_) {
      if (!is_taken(hash, kept_at_)) continue;  // It was on its way while the others were thinned out.
      values.assign(1, hash);
      std::string_view rest = row.text;
      for (const std::uint32_t size : row.sizes) {
        values.push_back(size == k_null ? Value{} : Value{rest.substr(0, size)});
        rest.remove_prefix(size == k_null ? 0 : size);
      }
      for (std::size_t i = 0; i < row.repeats; ++i) visit(values);
    }
  }

 private:
  static constexpr std::uint32_t k_null = UINT32_MAX;

  struct Packed {
    std::string text;
    std::vector<std::uint32_t> sizes;
    std::size_t repeats = 0;
  };

  static bool is_taken(std::int64_t hash, std::int64_t rate) { return (hash & (rate - 1)) == 0; }
  [[nodiscard]] std::int64_t rate() const { return sample_rate(static_cast<double>(passed_), most_sampled_); }

  void thin_out() {
    const std::int64_t now = rate();
    if (now == kept_at_) return;
    kept_at_ = now;
    std::erase_if(kept_, [&](const auto& entry) { return !is_taken(entry.first, now); });
  }

  double most_sampled_;
  std::atomic<std::size_t> passed_ = 0;
  std::mutex mutex_;
  std::map<std::int64_t, Packed> kept_;
  std::int64_t kept_at_ = 1;
};

SampleTap::SampleTap(Engine& engine, const ProfileSql& sql, double most_sampled)
    : rows_{std::make_shared<Rows>(most_sampled)} {
  // The engine's functions outlive this, and must not keep its memory.
  const std::weak_ptr rows = rows_;
  const std::string sieve = sieve_integers(engine, [rows](auto hashes, auto pass) {
    std::shared_ptr { rows } -> sieve(hashes, pass);
  });
  const std::string tap = tap_rows(engine, sql.sampled_columns().size(), [rows](std::int64_t hash, TappedCells cells) {
    std::shared_ptr { rows } -> add(hash, cells);
  });
  aggregate_ = sql.tapped_sample(sieve, tap);
}

void SampleTap::replay(const Database::RowReader& visit) const { rows_->replay(visit); }

}  // namespace tidemark
