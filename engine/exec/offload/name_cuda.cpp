#include "engine/exec/offload/name_cuda.hpp"

#include <cuda_runtime_api.h>

#include "engine/core/errors.hpp"

namespace parallax::exec {

std::string cuda_device_name(int device) {
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, device);
      status != cudaSuccess) {
    throw RunError("the CUDA runtime cannot use GPU {}: {}", device, cudaGetErrorString(status));
  }
  return properties.name;
}

}  // namespace parallax::exec
