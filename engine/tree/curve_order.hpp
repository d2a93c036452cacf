#pragma once

#include "engine/core/particles.hpp"
#include "engine/tree/hilbert.hpp"

namespace parallax::tree {

/// Puts particles in the order of the Hilbert curve.
class CurveOrder {
 public:
  /// The particles must lie inside their frame. `keys` receives their sorted keys.
  void sort(Particles& particles, exec::View<Key> keys) const;

 private:
  exec::Buffer<std::uint16_t> table_{hilbert_table()};
};

}  // namespace parallax::tree
