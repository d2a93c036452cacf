#pragma once

#include "engine/particles/particles.hpp"
#include "engine/tree/hilbert.hpp"

namespace parallax::tree {

/// Puts particles in the order of the Hilbert curve.
class CurveOrder {
 public:
  /// The particles must lie inside their frame. `keys` receives their sorted keys.
  void sort(Particles& particles, exec::View<Key> keys) const;

  /// Moves nothing: order[i] is the point that belongs at i.
  void find_order(exec::View<const Position> position, exec::View<Key> keys,
                  exec::View<LocalIndex> order) const;

  [[nodiscard]] exec::View<const std::uint16_t> table() const { return table_.view(); }

 private:
  exec::Buffer<std::uint16_t> table_{hilbert_table()};
};

}  // namespace parallax::tree
