#include "engine/tree/curve_order.hpp"

#include "engine/exec/sort.hpp"
#include "engine/tree/find_keys.hpp"

namespace parallax::tree {

void CurveOrder::find_order(exec::View<const Position> position, exec::View<Key> keys,
                            exec::View<LocalIndex> order) const {
  find_keys(position, table(), keys);
  exec::sort_keys(keys, order);
}

void CurveOrder::sort(Particles& particles, exec::View<Key> keys) const {
  const exec::Scratch<LocalIndex> order(particles.size());
  find_order(particles.position.view(), keys, order.view());
  particles.reorder(order.view());
}

}  // namespace parallax::tree
