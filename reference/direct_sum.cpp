#include "reference/direct_sum.hpp"

#include <cmath>
#include <numeric>

#include "reference/softening.hpp"
#include "reference/validation.hpp"

namespace parallax::reference {
namespace {

struct Pair {
  Vector separation;
  double distance;
  double support;
};

Pair pair_of(const PointMasses& particles, std::size_t target, std::size_t source) {
  const Vector& from = particles.positions[target];
  const Vector& to = particles.positions[source];
  const Vector d{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
  return {d, std::sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]),
          spline_support(particles.softenings[target], particles.softenings[source])};
}

}  // namespace

std::vector<Vector> direct_accelerations(const PointMasses& particles,
                                         const std::vector<std::size_t>& targets) {
  validate(particles, targets);
  std::vector<Vector> accelerations(targets.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < targets.size(); ++i) {
    Vector sum{};
    for (std::size_t source = 0; source < particles.positions.size(); ++source) {
      const Pair pair = pair_of(particles, targets[i], source);
      if (pair.distance == 0) continue;
      const double factor =
          particles.masses[source] * softened_force_factor(pair.distance, pair.support);
      for (int axis = 0; axis < 3; ++axis) sum[axis] += factor * pair.separation[axis];
    }
    accelerations[i] = sum;
  }
  return accelerations;
}

double direct_potential_energy(const PointMasses& particles) {
  validate(particles, {});
  std::vector<double> energies(particles.positions.size());
#pragma omp parallel for schedule(dynamic, 64)
  for (std::size_t target = 0; target < energies.size(); ++target) {
    double potential = 0;
    for (std::size_t source = 0; source < target; ++source) {
      const Pair pair = pair_of(particles, target, source);
      potential += particles.masses[source] * softened_potential(pair.distance, pair.support);
    }
    energies[target] = particles.masses[target] * potential;
  }
  return std::accumulate(energies.begin(), energies.end(), 0.0);
}

}  // namespace parallax::reference
