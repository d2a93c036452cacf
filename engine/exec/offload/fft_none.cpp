#include "engine/exec/batch_transforms.hpp"

namespace parallax::exec {

std::unique_ptr<BatchTransforms> library_transforms(const MeshLayout& planes,
                                                    const MeshLayout& columns) {
  return plain_transforms(planes, columns);
}

std::string library_transforms_name() { return kPlainTransformsName; }

}  // namespace parallax::exec
