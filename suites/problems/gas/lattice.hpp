#pragma once

#include <vector>

#include "suites/problems/gas/gas.hpp"

namespace parallax::suites::gas {

/// The particles across a slab that is just wider than the kernel's diameter.
inline constexpr int kSlabWidth = 8;

/// The centres of `cells` cubes of side `spacing` along each axis, from the origin on.
std::vector<Triple> cubic_lattice(const std::array<int, 3>& cells, double spacing);

/// Square layers across a tube along x, each over the gaps of the last. They are close-packed if
/// their step is 1/sqrt(2) of the distance within a layer, and stay even when they are compressed.
struct Layers {
  int count = 0;    ///< Even, so that the stacking is periodic.
  int across = 0;   ///< Particles along a side of a layer.
  double step = 0;  ///< From one layer to the next.

  [[nodiscard]] double length() const { return count * step; }
  [[nodiscard]] std::size_t particles() const;

  /// Fills a tube of this `width` from x = `start` on.
  [[nodiscard]] std::vector<Triple> points(double start, double width) const;
};

}  // namespace parallax::suites::gas
