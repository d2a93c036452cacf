#pragma once

#include <cmath>

#include "engine/exec/math.hpp"

namespace parallax::gravity {

/// The mesh carries the acceleration G m r P(r^2 / cut^2) / cut^3 inside the cut, and all of
/// Newton's outside.
struct SplitShape {
  int cells;    ///< To the cut.
  double p[3];  ///< With P(1) = 1.

  /// Up to five cells, P minimises the mesh's Hockney-Eastwood error. Beyond, it is the field of
  /// the density (1 - u)^2, which has no kink at the cut, and so errs less on a lattice.
  static SplitShape of(int cells) {
    if (cells == 3) return {cells, {3.46305986, -3.88192699, 1.41886713}};
    if (cells == 4) return {cells, {3.79103926, -4.34957938, 1.55854011}};
    if (cells == 5) return {cells, {3.96602864, -4.60716604, 1.64113740}};
    return {cells, {35.0 / 8, -21.0 / 4, 15.0 / 8}};
  }

  /// The mesh's potential at r = 0, in units of -G m / cut.
  [[nodiscard]] double depth() const { return 1 + p[0] / 2 + p[1] / 4 + p[2] / 6; }

  /// The volume integral of the short-range potential, over -4 pi G m cut^2.
  [[nodiscard]] double short_range_volume() const {
    return 0.5 - depth() / 3 + p[0] / 10 + p[1] / 28 + p[2] / 54;
  }
};

/// Where the long-range force becomes Newton's.
struct Cut {
  double length;
  SplitShape shape;
};

/// The mesh's share of a pair's interaction, inside the cut. The default is no mesh.
struct ForceSplit {
  float cut2 = exec::kLargestFloat;
  float p0 = 0, p1 = 0, p2 = 0;
  float depth = 0;

  static ForceSplit at(double cut, const SplitShape& shape) {
    const auto scaled = [cut](double value, int power) {
      return static_cast<float>(value / std::pow(cut, power));
    };
    return {scaled(1, -2), scaled(shape.p[0], 3), scaled(shape.p[1], 5), scaled(shape.p[2], 7),
            scaled(shape.depth(), 1)};
  }

  /// The counterpart of 1 / r^3. Beyond the cut it exceeds that.
  template <class Real>
  [[nodiscard]] PARALLAX_KERNEL Real force(Real r2) const {
    return exec::polynomial(r2, p0, p1, p2);
  }

  /// The same for a source whose mass has this mean squared distance from its centre. The mesh's
  /// force has a divergence, unlike Newton's, so it gains spread^2 / 6 times its Laplacian. Without
  /// that, the errors of all nodes would have the same sign.
  template <class Real>
  [[nodiscard]] PARALLAX_KERNEL Real force(Real r2, float spread2) const {
    return exec::fma(exec::polynomial(r2, p1 * (5.0F / 3), p2 * (14.0F / 3)), spread2, force(r2));
  }

  /// The counterpart of 1 / r.
  template <class Real>
  [[nodiscard]] PARALLAX_KERNEL Real potential(Real r2) const {
    return exec::polynomial(r2, depth, p0 / -2, p1 / -4, p2 / -6);
  }
  template <class Real>
  [[nodiscard]] PARALLAX_KERNEL Real potential(Real r2, float spread2) const {
    return exec::fma(exec::polynomial(r2, p0 / -2, p1 * (-5.0F / 6), p2 * (-7.0F / 6)), spread2,
                     potential(r2));
  }
};

}  // namespace parallax::gravity
