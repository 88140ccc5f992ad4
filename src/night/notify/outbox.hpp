#pragma once

#include <span>
#include <string>

#include "config/suite/target.hpp"
#include "history/ledger/ledger.hpp"

namespace tidemark {

/// Whose outbox it is. The tags count, since one suite may run for several environments, each with its own webhook.
struct Sender {
  std::string suite;
  Tags tags;
};

/// Queues `events` for the target, in the caller's transaction, so that an alarm is queued if and only if it is
/// stored. Each letter gets those of the `incidents` that its events name.
void enqueue(Ledger& ledger, const Sender& sender, const Target& target, const Node::List& events,
             const Node::List& incidents);

/// Puts newer accounts of incidents into the letters that nobody has tried to send. The others must stay as they are,
/// for a receiver to know them again.
void amend_untried(Ledger& ledger, const Sender& sender, const Node::List& incidents);

/// Sends what is queued for the sender, oldest first, and holds no lock while it waits for a server. What cannot be
/// delivered stays for the next run. Returns a notice for each target that still has some.
[[nodiscard]] Names deliver(Store& store, const Sender& sender, std::span<const Target> targets);

}  // namespace tidemark
