#include <dlfcn.h>
#include <omp.h>
#include <strings.h>

#include <cstdlib>

#include "base/errors.hpp"
#include "engine/exec/device.hpp"
#include "engine/exec/offload/nvidia.hpp"
#include "engine/exec/share_threads.hpp"

// The device of both CUDA and OpenMP target on an NVIDIA GPU.
namespace parallax::exec {
namespace {

RunError no_device(const char* reason) {
  return RunError(
      "this program is built for {}, and finds no such device ({}). Check the driver and "
      "CUDA_VISIBLE_DEVICES",
      build_target(), reason);
}

#if defined(PARALLAX_BACKEND_CUDA)
constexpr const char *kBackEnd = "cuda", *kModel = "CUDA";

int choose_device(int rank_on_node, int devices) { return rank_on_node % devices; }
#else
constexpr const char *kBackEnd = "openmp-target", *kModel = "OpenMP target";

int choose_device(int rank_on_node, int devices) {
  if (rank_on_node > 0) omp_set_default_device(rank_on_node % devices);
  return omp_get_default_device();
}
#endif

int rank_among_devices = 0;

}  // namespace

std::string build_target() { return fmt::format("{}, " PARALLAX_GPU_ARCH " GPU", kModel); }

void share_node(int rank_on_node, int ranks_sharing_cores) {
  share_threads(ranks_sharing_cores);
  rank_among_devices = rank_on_node;
}

DeviceInfo open_device() {
  // CUDA obeys it too: the suites hide the GPU so, because srun resets CUDA_VISIBLE_DEVICES.
  if (const char* offload = std::getenv("OMP_TARGET_OFFLOAD");
      offload != nullptr && strcasecmp(offload, "disabled") == 0)
    throw no_device("OMP_TARGET_OFFLOAD is disabled");
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices);
      status != cudaSuccess || devices == 0) {
    throw no_device(cudaGetErrorString(status));
  }
  const int device = choose_device(rank_among_devices, devices);
  const std::string name = nvidia::open(device);
  return {kBackEnd, name.starts_with("PTX interpreter") ? "virtual" : "gpu", name,
          omp_get_max_threads(), device};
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

void mark_unwritten(void* memory, std::size_t bytes) {
  static const auto mark = reinterpret_cast<void (*)(void*, std::size_t)>(
      dlsym(RTLD_DEFAULT, "parallax_mark_unwritten"));
  if (mark != nullptr && bytes > 0) mark(memory, bytes);
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  nvidia::upload(to, from, bytes);
}

void copy_on_device(void* to, const void* from, std::size_t bytes) {
  nvidia::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice), "copy");
  nvidia::queued("copy");
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  nvidia::download(to, from, bytes);
}

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  nvidia::check(cudaMallocHost(&memory, bytes), "allocate pinned memory");
  return memory;
}

void release_pinned(void* memory) { cudaFreeHost(memory); }

void queue_to_device(void* to, const void* from, std::size_t bytes) {
  nvidia::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice), "upload");
  nvidia::queued("upload");
}

void queue_to_host(void* to, const void* from, std::size_t bytes) {
  nvidia::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost), "download");
  nvidia::queued("download");
}

}  // namespace raw
}  // namespace parallax::exec
