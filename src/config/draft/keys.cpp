#include "config/draft/keys.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

namespace tidemark {
namespace {

/// A faulty night or two must not hide the key.
constexpr double k_most_nights = 0.9;
/// Of one night's listed values, this share is listed on the next. They are a sample that both nights draw alike.
constexpr double k_least_overlap = 0.75;
/// From night to night, the number of things changes by at most this share.
constexpr double k_most_growth = 0.1;

bool is_unique(const ColumnProfile& column, const TableProfile& table) {
  return column.filled == table.rows && column.distinct == column.cells;
}

/// The nights that have rows.
class Tables {
 public:
  explicit Tables(std::span<const WatchedNight> nights) {
    for (const WatchedNight& night : nights) {
      if (night.profile.table.rows > 0) tables_.push_back(&night.profile.table);
    }
  }

  [[nodiscard]] std::size_t size() const { return tables_.size(); }
  [[nodiscard]] const TableProfile& newest() const { return *tables_.back(); }

  /// `holds` takes a night's place.
  template <class Holds>
  [[nodiscard]] bool mostly(std::size_t first, const Holds& holds) const {
    double count = 0;
    for (std::size_t night = first; night < size(); ++night) count += holds(night) ? 1 : 0;
    return count >= k_most_nights * static_cast<double>(size() - first);
  }

  [[nodiscard]] const TableProfile& at(std::size_t night) const { return *tables_[night]; }

  /// The newest night's column at `place`, as an earlier night has it. An empty one if that lacks it there.
  [[nodiscard]] const ColumnProfile& column(std::size_t night, std::size_t place) const {
    static const ColumnProfile k_none;
    const std::vector<ColumnProfile>& columns = tables_[night]->columns;
    const std::string& name = newest().columns[place].name;
    if (place < columns.size() && columns[place].name == name) return columns[place];
    const auto found = std::ranges::find(columns, name, &ColumnProfile::name);
    return found != columns.end() ? *found : k_none;
  }

 private:
  std::vector<const TableProfile*> tables_;
};

bool keeps_its_values(const Tables& tables, std::size_t place) {
  return tables.mostly(1, [&](std::size_t night) {
    const std::vector<Frequent>& before = tables.column(night - 1, place).values;
    const std::vector<Frequent>& after = tables.column(night, place).values;
    const auto stays = [&](const Frequent& value) { return std::ranges::count(after, value.id, &Frequent::id) > 0; };
    return !before.empty() && static_cast<double>(std::ranges::count_if(before, stays)) >=
                                  k_least_overlap * static_cast<double>(before.size());
  });
}

/// Names do, and whole numbers that are named like a key. Others may well be the rows' own numbers.
bool may_name_things(const ColumnProfile& column) {
  const bool is_whole = column.numbers && column.numbers->whole == column.numbers->count;
  const bool counts_rows =
      is_whole && column.numbers->quantiles.highest - column.numbers->quantiles.lowest + 1 == column.distinct;
  const bool is_code = is_whole && (is_named_like_key(column.name) || !counts_rows);
  return column.distinct > 1 && (column.kind == Kind::text || (column.kind == Kind::number && is_code));
}

}  // namespace

bool is_named_like_key(const std::string& name) {
  const std::string folded = lower(name);
  for (const std::string word : {"id", "key", "uuid", "number", "no", "code", "sku"}) {
    const std::size_t start = folded.size() - std::min(folded.size(), word.size());
    // The last word of order_id or of OrderId, but not the end of "paid".
    if (folded.ends_with(word) && (start == 0 || !is_letter(name[start - 1]) ||
                                   (name[start] != folded[start] && name[start - 1] == folded[start - 1])))
      return true;
  }
  return false;
}

Names find_snapshot_key(std::span<const WatchedNight> nights) {
  const Tables tables{nights};
  const auto keeps_its_size = [&](std::size_t night) {
    return std::abs(tables.at(night).rows - tables.at(night - 1).rows) <=
           std::max(1.0, k_most_growth * tables.at(night).rows);
  };
  if (tables.size() < 2 || !tables.mostly(1, keeps_its_size)) return {};
  const std::vector<ColumnProfile>& columns = tables.newest().columns;
  std::vector<std::size_t> stable;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    if (may_name_things(columns[place]) && keeps_its_values(tables, place)) stable.push_back(place);
  }
  // Those named like a key first, and then words, which say more in a message than numbers do.
  std::ranges::stable_sort(stable, std::greater{}, [&](std::size_t place) {
    return std::pair{is_named_like_key(columns[place].name), columns[place].kind == Kind::text};
  });
  for (const std::size_t place : stable) {
    if (tables.mostly(0, [&](std::size_t night) { return is_unique(tables.column(night, place), tables.at(night)); }))
      return {columns[place].name};
  }
  std::erase_if(stable, [&](std::size_t place) {
    return columns[place].kind != Kind::text && !is_named_like_key(columns[place].name);
  });
  for (const std::size_t first : stable) {
    for (const std::size_t second : stable) {
      const auto is_grid = [&](std::size_t night) {
        return tables.column(night, first).distinct * tables.column(night, second).distinct == tables.at(night).rows;
      };
      if (first < second && tables.mostly(0, is_grid)) return {columns[first].name, columns[second].name};
    }
  }
  return {};
}

std::optional<std::string> find_row_id(std::span<const WatchedNight> nights) {
  const Tables tables{nights};
  const std::vector<ColumnProfile>& columns = tables.newest().columns;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    // A later column such as customer_id may be unique by chance.
    const std::string& name = columns[place].name;
    if (lower(name) != "id" && !(place == 0 && is_named_like_key(name))) continue;
    bool always = true;
    for (std::size_t night = 0; night < tables.size(); ++night)
      always = always && is_unique(tables.column(night, place), tables.at(night));
    if (always) return name;
  }
  return std::nullopt;
}

}  // namespace tidemark
