#pragma once

#include <string>

namespace parallax::exec {

/// The product name of an NVIDIA GPU, which OpenMP has no call for.
std::string cuda_device_name(int device);

}  // namespace parallax::exec
