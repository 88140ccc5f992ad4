#include "logic/model/pseudonyms.hpp"

#include "logic/model/personal.hpp"

namespace tidemark {

std::string Pseudonyms::of(const std::string& column, const std::string& cell) const {
  if (DigestKey::is_digest(cell) || !is_private(column, cell)) return cell;
  return cells_.try_emplace(key_.digest(cell), cell).first->first;
}

Tags Pseudonyms::of(Tags segment) const {
  for (auto& [column, cell] : segment) cell = of(column, cell);
  return segment;
}

Tags Pseudonyms::revealed(Tags tags) const {
  for (auto& [column, value] : tags) {
    if (const auto found = cells_.find(value); found != cells_.end()) value = found->second;
  }
  return tags;
}

Message Pseudonyms::explain(const Tags& tags) const {
  Message message;
  for (const auto& [column, value] : tags) {
    if (const auto found = cells_.find(value); found != cells_.end())
      message.add_clause(Message::quoting(column + " is " + excerpt(found->second), ""));
  }
  return message;
}

}  // namespace tidemark
