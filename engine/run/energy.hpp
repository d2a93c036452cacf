#pragma once

#include <optional>

#include "engine/core/archive.hpp"
#include "engine/core/particles.hpp"

namespace parallax::run {

/// Physical peculiar energies, and the momentum sum m a v.
struct EnergyRecord {
  double time, kinetic, potential, imbalance;
  Vec3d momentum;
  double momentum_scale;  ///< The sum of the momenta's lengths.
};

/// Follows the Layzer-Irvine equation in the form a (K + W) + integral of K da = constant, which
/// needs the potential energy W only where it is checked. Without expansion, K + W is constant.
class EnergyBalance {
 public:
  /// For every time at which all particles are in step. Returns a record if W, comoving, is given,
  /// as it must be the first time.
  std::optional<EnergyRecord> update(const Particles& particles, double time, double a,
                                     std::optional<double> comoving_potential);

  void exchange(Archive& archive);

 private:
  double initial_ = 0;
  double last_a_ = 0;
  double last_kinetic_ = 0;
  double work_ = 0;
};

}  // namespace parallax::run
