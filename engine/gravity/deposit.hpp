#pragma once

#include "engine/core/archive.hpp"
#include "engine/core/particles.hpp"
#include "engine/exec/mesh_layout.hpp"
#include "engine/gravity/cloud.hpp"

namespace parallax::gravity {

/// Assigns mass to a mesh in 32-bit integers, whose sum does not depend on its order. Their unit
/// follows the densest cell, so they resolve it a hundred times better than a float.
class Deposit {
 public:
  explicit Deposit(const Particles& particles);

  /// Fills `mesh` with the mass in each cell, in units of the returned mass.
  double assign(const Particles& particles, const CloudScale& scale, const exec::MeshLayout& layout,
                exec::View<float> mesh);

  void exchange(Archive& archive) { archive.value("mesh.deposit_capacity", capacity_); }

 private:
  double total_mass_;
  double least_capacity_;  ///< Below it, the unit would be finer than a float mass.
  double capacity_;        ///< The mass in the fullest cell, when last seen.
};

}  // namespace parallax::gravity
