#pragma once

#include <algorithm>
#include <utility>

#include "night/rollup/typed_sql.hpp"

namespace tidemark {

/// Named results, each computed in the first of a series of subqueries that has all that it uses. A field that is used
/// twice is so computed once, and the SQL stays as long as the template.
class Layers {
 public:
  struct Named {
    TypedSql value;
    std::size_t layer;
  };

  explicit Layers(std::string prefix) : prefix_{std::move(prefix)} {}

  /// `make` may `use` other results.
  template <class Make>
  Named add(const Make& make) {
    const std::size_t outer = std::exchange(deepest_, 0);
    Named named{make(), 0};
    named.layer = std::exchange(deepest_, outer) + 1;
    layers_.resize(std::max(layers_.size(), named.layer));
    const std::string name = prefix_ + std::to_string(++count_);
    layers_[named.layer - 1].push_back(std::exchange(named.value.sql, name) + " AS " + name);
    return named;
  }
  TypedSql use(const Named& named) {
    deepest_ = std::max(deepest_, named.layer);
    return named.value;
  }

  [[nodiscard]] std::size_t depth() const { return layers_.size(); }
  /// A subquery with the columns of `base`, and all the results.
  [[nodiscard]] std::string over(std::string base) const {
    for (const Names& layer : layers_) base.insert(0, "(SELECT *, " + join(layer, ", ") + " FROM ").append(")");
    return base;
  }

 private:
  std::string prefix_;
  std::vector<Names> layers_;
  std::size_t deepest_ = 0;
  std::size_t count_ = 0;
};

}  // namespace tidemark
