#include <omp.h>

#include "engine/core/errors.hpp"
#include "engine/exec/device.hpp"
#include "engine/exec/offload/nvidia.hpp"
#include "engine/exec/share_threads.hpp"

namespace parallax::exec {
namespace {

int rank_among_devices = 0;

}  // namespace

std::string build_target() { return "CUDA, " PARALLAX_GPU_ARCH " GPU"; }

void share_node(int rank_on_node, int ranks_sharing_cores) {
  share_threads(ranks_sharing_cores);
  rank_among_devices = rank_on_node;
}

DeviceInfo open_device() {
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices);
      status != cudaSuccess || devices == 0) {
    throw RunError(
        "this program is built for {}, and finds no such device ({}). Check the driver and "
        "CUDA_VISIBLE_DEVICES",
        build_target(), cudaGetErrorString(status));
  }
  const int device = rank_among_devices % devices;
  return {"cuda", "gpu", nvidia::open(device), omp_get_max_threads(), device};
}

void finish() { nvidia::wait(); }

namespace raw {

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // Forgets it, so that the caller may make room and try again.
    return nullptr;
  }
  nvidia::check(status, "allocate");
  return memory;
}

void release(void* memory, std::size_t /*bytes*/) { cudaFree(memory); }

// This returns once it has a copy of its own, which may be before the device has.
void copy_to_device(void* to, const void* from, std::size_t bytes) {
  nvidia::check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), "upload");
  nvidia::queued("upload");
}

void copy_on_device(void* to, const void* from, std::size_t bytes) {
  nvidia::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice), "copy");
  nvidia::queued("copy");
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  nvidia::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost), "download");
  nvidia::queued("download");
  nvidia::wait();
}

}  // namespace raw
}  // namespace parallax::exec
