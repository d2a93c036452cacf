#pragma once

#include <cuda_runtime_api.h>

#include <string>

// What the back ends on an NVIDIA GPU share, through the CUDA runtime.
namespace parallax::exec::nvidia {

/// Throws RunError unless `status` is success.
void check(cudaError_t status, const char* what);

/// Makes it the device of CUB and cuFFT, gives each timer an NVTX range, and returns its name.
std::string open(int device);

/// Call it after putting work on the default stream. OpenMP's kernels run on other streams, so
/// that back end waits here.
void queued(const char* what);

/// Waits for that work, if there is any.
void wait();

}  // namespace parallax::exec::nvidia
