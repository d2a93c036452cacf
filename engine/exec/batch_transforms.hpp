#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "engine/exec/mesh_layout.hpp"
#include "engine/exec/view.hpp"

namespace parallax::exec {

/// The sign of the exponent.
enum class Direction : std::int8_t { kForward = -1, kInverse = 1 };

/// Batches of unnormalised complex transforms, in place.
class BatchTransforms {
 public:
  virtual ~BatchTransforms() = default;

  /// In two dimensions, ny by nz / 2, for each x.
  virtual void planes(View<Complex> mesh, Direction direction) = 0;

  /// Along x, for each y and each kz up to nz / 2.
  virtual void columns(View<Complex> mesh, Direction direction) = 0;
};

// Each takes the layouts of the mesh for the two kinds of batch; one without rows is never used.

/// Our own, which gives the same bits on every back end.
std::unique_ptr<BatchTransforms> plain_transforms(const MeshLayout& planes,
                                                  const MeshLayout& columns);
inline constexpr const char* kPlainTransformsName = "built-in";

/// By FFTW or cuFFT; on a device that has no library, the plain ones.
std::unique_ptr<BatchTransforms> library_transforms(const MeshLayout& planes,
                                                    const MeshLayout& columns);
std::string library_transforms_name();

}  // namespace parallax::exec
