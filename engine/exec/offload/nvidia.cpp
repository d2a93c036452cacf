#include "engine/exec/offload/nvidia.hpp"

#include <nvtx3/nvToolsExt.h>

#include <utility>

#include "engine/core/errors.hpp"
#include "engine/core/timers.hpp"

namespace parallax::exec::nvidia {
namespace {

const char* last_queued = nullptr;

void enter_range(const std::string& name) { nvtxRangePushA(name.c_str()); }
void leave_range() { nvtxRangePop(); }

// Destructors call this. A kernel's error stays, and the next call of the runtime reports it.
void wait_quietly() {
  if (std::exchange(last_queued, nullptr) != nullptr) cudaStreamSynchronize(nullptr);
}

}  // namespace

void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess)
    throw RunError("CUDA failed in or before \"{}\": {}", what, cudaGetErrorString(status));
}

std::string open(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "open the device");
  check(cudaSetDevice(device), "open the device");
  timer_hooks() = {wait_quietly, enter_range, leave_range};
  return properties.name;
}

void queued(const char* what) {
  check(cudaGetLastError(), what);
  last_queued = what;
#if !defined(PARALLAX_BACKEND_CUDA)
  wait();
#endif
}

void wait() {
  if (const char* what = std::exchange(last_queued, nullptr))
    check(cudaStreamSynchronize(nullptr), what);
}

}  // namespace parallax::exec::nvidia
