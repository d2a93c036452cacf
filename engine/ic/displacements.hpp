#pragma once

#include "engine/exec/fft.hpp"

namespace parallax::ic {

/// Lagrangian perturbation theory on a cubic mesh (Scoccimarro 1998), in a box of side 2 pi.
class Displacements {
 public:
  explicit Displacements(int cells) : fft_(splat(cells)) {}

  [[nodiscard]] const exec::MeshLayout& layout() const { return fft_.layout(); }

  /// The modes of the sum over i < j of (phi_ii phi_jj - phi_ij^2), where laplacian(phi) = density.
  void second_order_source(exec::View<const float> density_modes, exec::View<float> source_modes);

  /// One component of -grad(phi) in real space, where laplacian(phi) is the field of `modes`.
  void displacement(exec::View<const float> modes, int axis, exec::View<float> component);

 private:
  exec::Fft fft_;
};

}  // namespace parallax::ic
