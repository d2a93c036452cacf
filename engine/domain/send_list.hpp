#pragma once

#include "engine/domain/delivery.hpp"
#include "engine/exec/scan.hpp"
#include "engine/exec/sort.hpp"

namespace parallax::domain {

/// The items that this rank sends to others: ghosts, migrating particles or requests. An item may
/// go to several ranks. The same list then sends any array of their values, and returns any
/// results.
class SendList {
 public:
  /// Item items[j] goes to rank targets[j]; `targets` is used up. All ranks make theirs together.
  SendList(exec::Buffer<LocalIndex> items, exec::View<std::uint64_t> targets);

  /// Item i goes to the rank target(i), unless that is exec::kNotChosen.
  template <exec::Kernel Target>
  static SendList by_rank(Index count, const Target& target) {
    const exec::Scratch<LocalIndex> targets(count);
    exec::launch(count, exec::Choose<Target>{target, targets.view()});
    return to_ranks(targets.view());
  }

  /// By rank, and in their given order for each.
  [[nodiscard]] exec::View<const LocalIndex> items() const { return items_.view(); }
  [[nodiscard]] const Route& route() const { return route_; }

  /// The values of the items that come to this rank.
  template <class T>
  [[nodiscard]] exec::Buffer<T> fetch(exec::View<const T> field) const {
    const exec::Buffer<T> leaving = exec::gathered(field, items());
    return delivered(route_, leaving.view());
  }

  /// Takes a value for each item that came, and returns one for each of `items`.
  template <class T>
  [[nodiscard]] exec::Buffer<T> give_back(exec::View<const T> results) const {
    return delivered(route_.reversed(), results);
  }

 private:
  static SendList to_ranks(exec::View<const LocalIndex> targets);

  exec::Buffer<LocalIndex> items_;
  Route route_;
};

}  // namespace parallax::domain
