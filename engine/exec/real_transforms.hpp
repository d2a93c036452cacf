#pragma once

#include <vector>

#include "engine/exec/batch_transforms.hpp"
#include "engine/exec/buffer.hpp"
#include "engine/exec/mesh_layout.hpp"

namespace parallax::exec {

/// The two halves of a three-dimensional real transform, in place and unnormalised.
class RealTransforms {
 public:
  RealTransforms(const MeshLayout& planes, const MeshLayout& columns);

  /// Between real planes of constant x and their modes.
  void planes(View<float> mesh, Direction direction);

  /// Along x.
  void columns(View<float> mesh, Direction direction);

 private:
  MeshLayout planes_, columns_;
  std::unique_ptr<BatchTransforms> batches_;
  Buffer<Complex> twiddles_;
};

/// exp(-2 pi i k / n), for each k below n.
std::vector<Complex> roots_of_unity(int n);

/// The name and version of what does the transforms.
std::string transforms_name();

}  // namespace parallax::exec
