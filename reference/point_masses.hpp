#pragma once

#include <array>
#include <vector>

namespace parallax::reference {

using Vector = std::array<double, 3>;

struct PointMasses {
  std::vector<Vector> positions;
  std::vector<double> masses;
  std::vector<double> softenings;  ///< Plummer-equivalent, per particle.
};

}  // namespace parallax::reference
