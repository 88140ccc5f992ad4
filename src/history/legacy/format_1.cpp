#include "history/legacy/format_1.hpp"

#include "base/text.hpp"

namespace tidemark {

Reason reason_in_format_1(Status status, std::string_view message) {
  if (status == Status::pass) return Reason::within;
  if (status == Status::learning) return Reason::learning;
  if (status == Status::error)
    return contains(message, " shares these tags") ? Reason::unpaired : Reason::not_evaluated;
  if (contains(message, "; max_learning ended on ")) return Reason::learning_expired;
  if (contains(message, "no value: ")) return Reason::no_value;
  if (contains(message, "the newest point, of ")) return Reason::overdue;
  return Reason::unexpected;
}

}  // namespace tidemark
