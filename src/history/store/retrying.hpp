#pragma once

#include <functional>
#include <optional>
#include <type_traits>

#include "history/store/store.hpp"

namespace tidemark {

/// From a commit to a store that has no locks: another writer came first, and nothing of this one's was kept.
struct Overtaken : Error {
  using Error::Error;
};

/// Calls `attempt` again for as long as it throws Overtaken, up to five minutes. Each call must begin its transactions
/// anew, and leave nothing behind of an earlier call.
void until_committed(const std::function<void()>& attempt);

/// Does `work` in a writer's transaction, again if that is overtaken, and returns what its last call returned.
template <class Work>
std::invoke_result_t<Work> write_to(Store& store, const Work& work) {
  using Returned = std::invoke_result_t<Work>;
  if constexpr (std::is_void_v<Returned>) {
    until_committed([&] {
      Transaction transaction{store, Access::write};
      work();
      transaction.commit();
    });
  } else {
    std::optional<Returned> result;
    write_to(store, std::function<void()>{[&] { result.emplace(work()); }});
    return Returned{std::move(result).value()};
  }
}

}  // namespace tidemark
