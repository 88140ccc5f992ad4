#pragma once

namespace tidemark {

/// Makes one visitor of several lambdas. The compiler then names each alternative that none of them takes.
template <class... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

}  // namespace tidemark
