#include "measure/analyzer/merging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

using Cells = std::span<const Node>;

std::vector<Aggregate> parts_of(const Aggregate& whole) {
  const std::string& x = whole.of;
  if (whole.fold == Fold::mean) return {{Fold::count, x}, {Fold::sum, x}};
  if (whole.fold == Fold::variance) return {{Fold::count, x}, {Fold::centre, x}, {Fold::variance, x}};
  if (whole.fold != Fold::correlation) return {whole};
  const auto paired = [](const std::string& own, const std::string& other) {
    return fmt::format("CASE WHEN {} IS NOT NULL THEN {} END", other, own);
  };
  const std::string a = paired(x, whole.with);
  const std::string b = paired(whole.with, x);
  return {{Fold::count, a},  {Fold::centre, a},   {Fold::variance, a},
          {Fold::centre, b}, {Fold::variance, b}, {Fold::covariance, a, b}};
}

long double total_of(const std::vector<Cells>& parts, std::size_t cell) {
  long double total = 0;
  for (const Cells& part : parts) total += part[cell].number();
  return total;
}

/// Of the two columns whose centres are the cells `a` and `b`: what is `within` the parts, and what lies between them.
double covariance_of(const std::vector<Cells>& parts, std::size_t a, std::size_t b, std::size_t within) {
  const long double count = total_of(parts, 0);
  const auto offset = [&](const Cells& part, std::size_t cell) -> long double {
    return part[cell].number() - parts[0][cell].number();
  };
  long double mean_a = 0;
  long double mean_b = 0;
  for (const Cells& part : parts) {
    mean_a += part[0].number() * offset(part, a) / count;
    mean_b += part[0].number() * offset(part, b) / count;
  }
  long double total = 0;
  for (const Cells& part : parts)
    total += part[0].number() * (part[within].number() + (offset(part, a) - mean_a) * (offset(part, b) - mean_b));
  return static_cast<double>(total / count);
}

Node merged_cell(Fold fold, std::vector<Cells> parts) {
  std::erase_if(parts, [](const Cells& part) { return part.back().is_null(); });
  if (parts.empty()) return {};
  const auto first_cell = [](const Cells& part) { return part[0].number(); };
  switch (fold) {
    case Fold::min:
      return std::ranges::min(parts, {}, first_cell)[0];
    case Fold::max:
      return std::ranges::max(parts, {}, first_cell)[0];
    case Fold::mean:
      return static_cast<double>(total_of(parts, 1) / total_of(parts, 0));
    case Fold::variance:
      return covariance_of(parts, 1, 1, 2);
    case Fold::correlation:
      return covariance_of(parts, 1, 3, 5) / std::sqrt(covariance_of(parts, 1, 1, 2)) /
             std::sqrt(covariance_of(parts, 3, 3, 4));
    default:
      return static_cast<double>(total_of(parts, 0));
  }
}

/// A column without values has no type in its own file, and takes that of the others.
bool agree_on(Node& agreed, const Node& value) {
  if (agreed.is_null()) agreed = value;
  if (!agreed.is_map() || !value.is_map()) return value.is_null() || agreed == value;
  return agreed.map().size() == value.map().size() && std::ranges::all_of(value.map(), [&](const auto& entry) {
           return agreed.find(entry.first) != nullptr && agree_on(agreed.entry(entry.first), entry.second);
         });
}

bool reads_rows(const Plan& plan) { return !plan.aggregates.empty() || plan.query; }

}  // namespace

Plan plan_of_part(Plan plan) {
  if (!reads_rows(plan)) {
    const Measurement known = plan.finish({});
    return {.finish = [value = known.structure.is_null() ? Node{known.value} : known.structure](
                          const State& /*state*/) { return Measurement::of_structure(value); }};
  }
  Plan part{.query = std::move(plan.query)};
  for (const Aggregate& whole : plan.aggregates)
    std::ranges::move(parts_of(whole), std::back_inserter(part.aggregates));
  part.finish = [count = part.aggregates.size(), pack = std::move(plan.pack)](const State& state) {
    Row cells = state.cells;
    cells.resize(count);
    const Table rows = pack ? pack(state.rows) : state.rows;
    cells.insert(cells.end(), rows.begin(), rows.end());
    return Measurement::of_structure(cells);
  };
  return part;
}

std::optional<Measurement> merge_parts(const Plan& plan, std::span<const Node* const> parts) {
  if (!reads_rows(plan)) {
    Node agreed;
    if (!std::ranges::all_of(parts, [&](const Node* part) { return agree_on(agreed, *part); })) return std::nullopt;
    return agreed.is_number() ? Measurement::of(agreed.number()) : Measurement::of_structure(agreed);
  }
  State state;
  std::size_t at = 0;
  for (const Aggregate& whole : plan.aggregates) {
    const std::size_t width = parts_of(whole).size();
    std::vector<Cells> cells;
    for (const Node* part : parts) {
      if (part->list().size() < at + width) return std::nullopt;
      cells.push_back(Cells{part->list()}.subspan(at, width));
    }
    state.cells.push_back(merged_cell(whole.fold, std::move(cells)));
    at += width;
  }
  for (const Node* part : parts) {
    for (const Node& row : Cells{part->list()}.subspan(at)) state.rows.push_back(row.list());
  }
  if (plan.is_current && !plan.is_current(state)) return std::nullopt;
  return plan.finish(state);
}

}  // namespace tidemark
