#include "history/legacy/upgrade.hpp"

#include "base/json.hpp"
#include "history/ledger/ledger.hpp"
#include "history/ledger/profiles.hpp"
#include "history/store/forwarding_store.hpp"
#include "history/store/overlay_store.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

/// Format 2 could store scaled row counts over the measured ones, which its profiles still have.
void restore_row_counts(Ledger& ledger, const Series& watch) {
  const Metric size = Metric::named("size");
  const auto restore = [&](const Tags& tags, Timestamp time, double rows) {
    const std::optional<SeriesId> series = ledger.rows().series_id(size, tags);
    const std::vector<StoredPoint> stored =
        series ? ledger.rows().points(*series, {time, time}, 1) : std::vector<StoredPoint>{};
    const StoredPoint measured{time, rows};
    if (!stored.empty() && stored[0].value != rows) ledger.put_points(*series, {&measured, 1});
  };
  for (const StoredNight& stored : ledger.named<StoredNight>(watch.id, StoredNight::k_name)) {
    const Timestamp time = stored.night.time;
    const Profile& profile = stored.night.profile;
    restore(watch.tags, time, profile.table.rows);
    for (const auto& [segment, table] : profile.segments) restore(merged(watch.tags, segment), time, table.rows);
  }
}

/// Format 1 knew neither JSON's nested keys, nor its strings from its numbers. Its owners name no file, and format 2
/// noted in them when it first wrote.
void note_coarse_schemas(Ledger& ledger, SeriesId series) {
  for (const Record& record : ledger.rows().records(series, Owner::k_kind, {}, {}, k_all)) {
    const Node body = parse_json(record.body);
    Owner owner = Owner::decode(record);
    if (!owner.file.empty() && !body["upgraded"].is_number()) continue;
    const TimeRange coarse = owner.file.empty() ? TimeRange{} : before(from_millis(body["upgraded"].number()));
    for (const StoredPoint& last : ledger.rows().points(series, coarse, 1)) owner.coarse_through = last.time;
    ledger.put(series, owner);
  }
}

/// Secrets are now masked before a series is named, and its history must be found under that name.
void mask_secrets(Ledger& ledger, const Series& series) {
  const std::string metric = redacted(series.metric);
  const Tags tags = redacted(series.tags);
  if (metric != series.metric || tags != series.tags)
    ledger.move_rows(series.id, ledger.add_series(Metric::named(metric), tags));
}

class UpgradingStore final : public ForwardingStore {
 public:
  explicit UpgradingStore(std::shared_ptr<Store> old) : old_{std::move(old)} {}

  void begin(Access access) override {
    rows_ = access == Access::write ? old_ : overlay_on(old_);
    rows_->begin(Access::write);
    try {
      upgrade_rows(*rows_, old_->found_format());
    } catch (const Error&) {
      rows_->rollback();
      throw;
    }
  }
  void commit() override { rows_->commit(); }
  void rollback() noexcept override { rows_->rollback(); }

 private:
  Store& rows() override { return *rows_; }

  std::shared_ptr<Store> old_;
  std::shared_ptr<Store> rows_;  // What the transaction works on.
};

}  // namespace

void upgrade_rows(Store& store, std::size_t from) {
  if (from >= k_format_version) return;
  Ledger ledger{store};
  const std::vector<Series> all = store.find_series(nullptr, {});
  for (const Series& series : all) {
    if (series.metric.starts_with("watch")) restore_row_counts(ledger, series);
    if (series.metric == "schema") note_coarse_schemas(ledger, series.id);
  }
  for (const Series& series : all) mask_secrets(ledger, series);
}

std::unique_ptr<Store> upgrading(std::shared_ptr<Store> old) {
  return std::make_unique<UpgradingStore>(std::move(old));
}

}  // namespace tidemark
