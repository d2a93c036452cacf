#pragma once

#include <cmath>

#include "engine/exec/math.hpp"

namespace parallax::gravity {

/// The mesh carries the acceleration G m r P(r^2 / cut^2) / cut^3 inside the cut, and all of
/// Newton's outside. This P minimises the Hockney-Eastwood error of the mesh scheme, with P(1) = 1.
inline constexpr double kSplitPolynomial[] = {3.79103926, -4.34957938, 1.55854011};
inline constexpr double kCutInCells = 4;

/// The mesh's potential at r = 0, in units of -G m / cut.
inline constexpr double kSplitDepth =
    1 + kSplitPolynomial[0] / 2 + kSplitPolynomial[1] / 4 + kSplitPolynomial[2] / 6;

/// The volume integral of the short-range potential, over -4 pi G m cut^2.
inline constexpr double kShortRangeVolume = 0.5 - kSplitDepth / 3 + kSplitPolynomial[0] / 10 +
                                            kSplitPolynomial[1] / 28 + kSplitPolynomial[2] / 54;

/// The mesh's share of a pair's interaction, inside the cut. The default is no mesh.
struct ForceSplit {
  float cut2 = exec::kLargestFloat;
  float p0 = 0, p1 = 0, p2 = 0;
  float depth = 0;

  static ForceSplit at(double cut) {
    const auto scaled = [cut](double value, int power) {
      return static_cast<float>(value / std::pow(cut, power));
    };
    return {scaled(1, -2), scaled(kSplitPolynomial[0], 3), scaled(kSplitPolynomial[1], 5),
            scaled(kSplitPolynomial[2], 7), scaled(kSplitDepth, 1)};
  }

  /// The counterpart of 1 / r^3. Beyond the cut it exceeds that.
  [[nodiscard]] PARALLAX_KERNEL float force(float r2) const {
    return exec::fma(exec::fma(p2, r2, p1), r2, p0);
  }

  /// The counterpart of 1 / r.
  [[nodiscard]] PARALLAX_KERNEL float potential(float r2) const {
    return exec::fma(exec::fma(exec::fma(p2 / -6, r2, p1 / -4), r2, p0 / -2), r2, depth);
  }
};

}  // namespace parallax::gravity
