#pragma once

#include "base/cosmological_parameters.hpp"

namespace parallax::ic {

/// The transfer function of Eisenstein & Hu (1998, ApJ 496, 605), with baryon oscillations.
class EisensteinHu {
 public:
  explicit EisensteinHu(const CosmologicalParameters& cosmology);

  /// k in h/Mpc.
  [[nodiscard]] double transfer(double k_over_h) const;

 private:
  [[nodiscard]] double pressureless(double k, double alpha, double beta) const;

  double h_, baryon_fraction_;
  double k_equality_, k_silk_, sound_horizon_;  ///< In Mpc, without h.
  double alpha_cold_, beta_cold_, alpha_baryon_, beta_baryon_, beta_node_;
};

}  // namespace parallax::ic
