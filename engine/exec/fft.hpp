#pragma once

#include <vector>

#include "engine/exec/batch_transforms.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/mesh_layout.hpp"

namespace parallax::exec {

/// Three-dimensional real transforms, in place and unnormalised. The planes and the columns are
/// separate batches, so a mesh that is split along x needs only a transpose between them.
class Fft {
 public:
  explicit Fft(Vec3i cells);

  [[nodiscard]] const MeshLayout& layout() const { return layout_; }

  void forward(View<float> mesh);
  void inverse(View<float> mesh);

 private:
  MeshLayout layout_;
  BatchTransforms batches_;
  Buffer<Complex> twiddles_;
};

/// exp(-2 pi i k / n), for each k below n.
std::vector<Complex> roots_of_unity(int n);

}  // namespace parallax::exec
