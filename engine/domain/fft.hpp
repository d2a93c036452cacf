#pragma once

#include <algorithm>

#include "engine/domain/route.hpp"
#include "engine/domain/slab.hpp"
#include "engine/exec/real_transforms.hpp"

namespace parallax::domain {

/// Three-dimensional real transforms, in place and unnormalised, of a mesh that the ranks share.
/// Each transforms its planes and its columns on the device; only the transpose between them is
/// sent.
class Fft {
 public:
  explicit Fft(Vec3i cells);

  [[nodiscard]] const Slab& cells() const { return cells_; }
  [[nodiscard]] const Slab& modes() const { return modes_; }

  /// The room that a mesh needs to hold either its cells or its modes.
  [[nodiscard]] Index floats() const { return std::max(cells_.floats(), modes_.floats()); }

  void forward(exec::View<float> mesh);
  void inverse(exec::View<float> mesh);

 private:
  Slab cells_, modes_;
  exec::RealTransforms transforms_;
  Route to_columns_;
};

}  // namespace parallax::domain
