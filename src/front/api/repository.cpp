#include "tidemark/repository.hpp"

#include <cmath>

#include "history/ledger/history.hpp"
#include "history/open/open_store.hpp"
#include "history/store/retrying.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {

Repository::Repository(std::unique_ptr<Store> store) : store_{std::move(store)} {}
Repository::Repository(Repository&& other) noexcept = default;
Repository& Repository::operator=(Repository&& other) noexcept = default;
Repository::~Repository() = default;

Repository Repository::open(const std::string& location) {
  return Repository{open_store(Address{location}, Access::read)};
}
Repository Repository::open_or_create(const std::string& location) {
  return Repository{open_store(Address{location}, Access::write)};
}

void Repository::save(std::span<const Sample> samples) {
  write_to(*store_, [&] {
    Ledger ledger{*store_};
    for (const auto& [series, point] : samples) {
      if (series.metric.empty() || !std::isfinite(point.value))
        throw UsageError{{}, "a sample needs a metric and a finite value"};
      const StoredPoint stored{point.time, point.value};
      ledger.put_points(ledger.add_series(Metric::named(series.metric), redacted(series.tags)), {&stored, 1});
    }
  });
}

std::vector<Point> Repository::history(const SeriesKey& series, TimeRange range) const {
  const Transaction reading{*store_, Access::read};
  const auto id = store_->series_id(Metric::named(series.metric), redacted(series.tags));
  return id ? finite_points(store_->points(*id, range, k_all)) : std::vector<Point>{};
}

std::vector<SeriesKey> Repository::series(const Tags& tags) const {
  const Transaction reading{*store_, Access::read};
  std::vector<SeriesKey> keys;
  for (const Series& each : store_->find_series(nullptr, redacted(tags))) {
    if (!store_->points(each.id, {}, 1).empty()) keys.push_back({each.metric, each.tags});
  }
  return keys;
}

}  // namespace tidemark
