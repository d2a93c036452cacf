#include "reference/ewald.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "reference/ewald_parts.hpp"
#include "reference/validation.hpp"

namespace parallax::reference {
namespace {

/// The split at which both halves take about equally long. With x = alpha^3 V, real space costs
/// targets * sources / x and Fourier space (targets + sources) * x.
double balanced_alpha(const Vector& box, double targets, double sources) {
  constexpr double kCostRatio = 3000;
  const double x = std::sqrt(kCostRatio * targets * sources / (targets + sources));
  return std::cbrt(x / (box[0] * box[1] * box[2]));
}

}  // namespace

std::vector<Vector> ewald_accelerations(const PointMasses& particles, const Vector& box,
                                        const std::vector<std::size_t>& targets) {
  validate(particles, targets);
  if (!std::ranges::all_of(box, [](double side) { return side > 0; })) {
    throw std::invalid_argument("a periodic box needs three positive sides");
  }
  if (targets.empty()) return {};

  const double alpha = balanced_alpha(box, targets.size(), particles.positions.size());
  std::vector<Vector> total = ewald_real_space(particles, box, targets, alpha);
  const std::vector<Vector> smooth = ewald_fourier_space(particles, box, targets, alpha);
  for (std::size_t i = 0; i < total.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) total[i][axis] += smooth[i][axis];
  }
  return total;
}

}  // namespace parallax::reference
