#include "history/store/memory_store.hpp"
#include "history/store/overlay_store.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

int any_below(int end) { return static_cast<int>(any::integer(0, end - 1)); }

struct Edit {
  int kind;
  int series;
  int day;
};

void apply_edit(Store& store, const Edit& edit, int serial) {
  const SeriesId id = store.add_series(Metric::named("m"), {{"n", std::to_string(edit.series)}});
  const StoredPoint point{day(edit.day), static_cast<double>(serial)};
  const StoredVerdict verdict{.time = point.time, .check = {"s", std::to_string(serial % 2)}, .value = point.value};
  const Record record{"k", std::to_string(serial % 2), point.time, std::to_string(serial)};
  if (edit.kind == 0) store.put_points(id, {&point, 1});
  if (edit.kind == 1) store.erase_points(id, {point.time, day(edit.day + 1)});
  if (edit.kind == 2) store.put_verdict(id, verdict);
  if (edit.kind == 3) store.erase_verdict(id, verdict);
  if (edit.kind == 4) store.put_record(id, record);
  if (edit.kind == 5) store.erase_record(id, record);
}

Names contents(Store& store, TimeRange range, std::size_t last) {
  Names rows;
  for (const Series& series : store.find_series(nullptr, {})) {
    rows.push_back(series.tags.at("n"));
    for (const StoredPoint& point : store.points(series.id, range, last)) rows.push_back(exact_number(point.value));
    for (const StoredVerdict& verdict : store.verdicts(series.id, range)) rows.push_back(exact_number(verdict.value));
    for (const Record& record : store.records(series.id, "k", "1", range, last)) rows.push_back(record.body);
  }
  return rows;
}

TEST_CASE("an overlay reads as its base would after the same writes", "[repository]") {
  check_property([] {
    const auto any_edit = [] { return Edit{any_below(6), any_below(3), any_below(6)}; };
    MemoryStore direct;
    auto base = std::make_unique<MemoryStore>();
    int serial = 0;
    for (const int count = any_below(40); serial < count; ++serial) {
      const Edit edit = any_edit();
      apply_edit(direct, edit, serial);
      apply_edit(*base, edit, serial);
    }
    Store& under = *base;
    const Names untouched = contents(under, {}, k_all);
    const auto overlay = overlay_on(std::move(base));
    for (const int count = serial + any_below(40); serial < count; ++serial) {
      const Edit edit = any_edit();
      apply_edit(direct, edit, serial);
      apply_edit(*overlay, edit, serial);
    }
    const TimeRange range{day(any_below(3)), day(2 + any_below(5))};
    const auto last = any::size(0, 3);
    return contents(*overlay, range, last) == contents(direct, range, last) && contents(under, {}, k_all) == untouched;
  });
}

}  // namespace
}  // namespace tidemark
