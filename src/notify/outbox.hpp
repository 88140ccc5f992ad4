#pragma once

#include <span>
#include <string>

#include "notify/target.hpp"
#include "repository/ledger.hpp"

namespace tidemark {

/// Whose outbox it is. The tags count, since one suite may run for several environments, each with its own webhook.
struct Sender {
  std::string suite;
  Tags tags;
};

/// Queues `events` for each target, in the caller's transaction, so that an alarm is queued if and only if it is
/// stored.
void enqueue(Ledger& ledger, const Sender& sender, std::span<const Target> targets, const Node::List& events);

/// Sends what is queued for the sender, oldest first, and holds no lock while it waits for a server. What cannot be
/// delivered stays for the next run. Returns a notice for each target that still has some.
[[nodiscard]] Names deliver(Store& store, const Sender& sender, std::span<const Target> targets);

}  // namespace tidemark
