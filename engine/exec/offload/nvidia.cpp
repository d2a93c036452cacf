#include "engine/exec/offload/nvidia.hpp"

#include <nvtx3/nvToolsExt.h>

#include <cstring>
#include <utility>

#include "base/errors.hpp"
#include "engine/exec/device.hpp"
#include "engine/exec/offload/nvidia_events.hpp"

namespace parallax::exec::nvidia {
namespace {

const char* last_queued = nullptr;

// A copy from or to pageable memory may wait for the whole queue, so small ones pass through here.
constexpr std::size_t kStagingBytes = std::size_t{4} << 20, kStagingAlignment = 256;
void* staging = nullptr;
std::size_t staged_bytes = 0;  ///< Of uploads that the device may not have read yet.

void enter_range(const std::string& name) { nvtxRangePushA(name.c_str()); }
void leave_range() { nvtxRangePop(); }

}  // namespace

void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess)
    throw RunError("CUDA failed in or before \"{}\": {}", what, cudaGetErrorString(status));
}

std::string open(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "open the device");
  check(cudaSetDevice(device), "open the device");
  if (staging == nullptr) check(cudaMallocHost(&staging, kStagingBytes), "open the device");
  timer_hooks() = {wait, events::mark, enter_range, leave_range};
  return properties.name;
}

void queued(const char* what) {
  check(cudaGetLastError(), what);
  last_queued = what;
  events::note_work();
}

void wait() {
  const char* what = std::exchange(last_queued, nullptr);
  if (what == nullptr) return;
  ++counters().waits;
  staged_bytes = 0;
  check(events::synchronise(), what);
}

void upload(void* to, const void* from, std::size_t bytes) {
  if (bytes > kStagingBytes) {
    raw::queue_to_device(to, from, bytes);
    return wait();
  }
  if (staged_bytes + bytes > kStagingBytes) wait();
  void* const slot = static_cast<std::byte*>(staging) + staged_bytes;
  std::memcpy(slot, from, bytes);
  staged_bytes += (bytes + kStagingAlignment - 1) / kStagingAlignment * kStagingAlignment;
  raw::queue_to_device(to, slot, bytes);
}

// The queue is in order, so earlier uploads have left the staging memory when this copy starts.
void download(void* to, const void* from, std::size_t bytes) {
  const bool staged = bytes <= kStagingBytes;
  raw::queue_to_host(staged ? staging : to, from, bytes);
  wait();
  if (staged) std::memcpy(to, staging, bytes);
}

}  // namespace parallax::exec::nvidia
