#pragma once

#include <cuda_runtime_api.h>

#include "device/device.hpp"

namespace simulator {

/// Keeps an error for cudaGetLastError.
cudaError_t result(Status status);

template <class T, class U>
cudaError_t give(T* to, U value) {
  *to = value;
  return cudaSuccess;
}

}  // namespace simulator
