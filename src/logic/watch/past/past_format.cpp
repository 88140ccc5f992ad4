#include "logic/watch/past/past_format.hpp"

#include "logic/watch/stored_items.hpp"

namespace tidemark {

Node look_back_to_node(const LookBack& seen) {
  Node::List columns;
  for (const auto& [name, method] : seen.columns) columns.insert(columns.end(), {name, method});
  Node::List cohorts;
  for (const Cohort& cohort : seen.cohorts) {
    Node::List items{cohort.youngest, cohort.oldest, cohort.rows};
    items.insert(items.end(), cohort.digests.begin(), cohort.digests.end());
    cohorts.emplace_back(std::move(items));
  }
  return Node::List{seen.time_column, std::move(columns),  std::move(cohorts), seen.oldest_age,
                    seen.later_rows,  seen.updated_column, seen.updated_rows};
}

LookBack look_back_from_node(const Node& node) {
  StoredItems in{node};
  LookBack seen{in.next().text()};
  for (StoredItems columns{in.next()}; !columns.done();) seen.columns.push_back({columns.next().text(), columns.id()});
  for (const Node& stored : in.next().list()) {
    StoredItems items{stored};
    Cohort& cohort = seen.cohorts.emplace_back(
        Cohort{static_cast<int>(items.number()), static_cast<int>(items.number()), items.number()});
    while (cohort.rows > 0 && cohort.digests.size() < seen.columns.size())
      cohort.digests.push_back(static_cast<CellDigest>(items.number()));
  }
  seen.oldest_age = static_cast<int>(in.number());
  seen.later_rows = in.number();
  seen.updated_column = in.next().text();
  seen.updated_rows = in.number();
  return seen;
}

Node breach_to_node(const Breach& breach) {
  return Node::List{signal_of(breach.form), names_node(breach.columns),
                    breach.parent,          breach.parent_column,
                    breach.broken,          breach.of};
}

Breach breach_from_node(const Node& node) {
  StoredItems in{node};
  const std::optional<BreachForm> form = breach_form_of(in.next().text());
  const Names columns = read_names(in.next());
  if (!form || columns.empty()) throw damaged_profile("has an unknown rule");
  return {*form, columns, in.next().text(), in.next().text(), in.number(), in.number()};
}

}  // namespace tidemark
