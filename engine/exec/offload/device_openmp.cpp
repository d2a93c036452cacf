#include <omp.h>

#include "base/errors.hpp"
#include "engine/exec/device.hpp"
#include "engine/exec/offload/guarded_memory.hpp"
#include "engine/exec/share_threads.hpp"

// OpenMP target on any device but NVIDIA's, which device_nvidia.cpp serves.
namespace parallax::exec {
namespace {

bool kernels_reach_device() {
  if (omp_get_num_devices() == 0) return false;
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host == 0;
}

void transfer(void* to, int to_device, const void* from, int from_device, std::size_t bytes) {
#if defined(PARALLAX_CHECKING)
  const guarded::Access access;
#endif
  if (omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device) != 0) {
    throw RunError("a transfer of {} bytes between host and device failed", bytes);
  }
}

}  // namespace

std::string build_target() {
#if defined(PARALLAX_CHECKING)
  return "OpenMP target, virtual device, checking";
#elif defined(PARALLAX_VIRTUAL_DEVICE)
  return "OpenMP target, virtual device";
#else
  return "OpenMP target, " PARALLAX_GPU_ARCH " GPU";
#endif
}

void share_node(int rank_on_node, int ranks_sharing_cores) {
  share_threads(ranks_sharing_cores);
  if (rank_on_node > 0 && omp_get_num_devices() > 0)
    omp_set_default_device(rank_on_node % omp_get_num_devices());
}

DeviceInfo open_device() {
  // Left alone, the runtime would run every kernel on the host and say nothing.
  if (!kernels_reach_device()) {
    throw RunError(
        "this program is built for {}, and finds no such device; it will not run on the host. "
        "Check the driver, CUDA_VISIBLE_DEVICES and OMP_TARGET_OFFLOAD",
        build_target());
  }
#if defined(PARALLAX_VIRTUAL_DEVICE)
  return {"openmp-target", "virtual", "virtual device on the host CPU", omp_get_max_threads(),
          omp_get_default_device()};
#else
  // OpenMP has no call for a product name.
  return {"openmp-target", "gpu", PARALLAX_GPU_ARCH " GPU", omp_get_max_threads(),
          omp_get_default_device()};
#endif
}

namespace raw {

#if defined(PARALLAX_CHECKING)
void* allocate(std::size_t bytes) { return guarded::allocate(bytes); }
void release(void* memory, std::size_t /*bytes*/) { guarded::release(memory); }
#else
void* allocate(std::size_t bytes) { return omp_target_alloc(bytes, omp_get_default_device()); }
void release(void* memory, std::size_t /*bytes*/) {
  omp_target_free(memory, omp_get_default_device());
}
#endif

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  transfer(to, omp_get_default_device(), from, omp_get_initial_device(), bytes);
}

void copy_on_device(void* to, const void* from, std::size_t bytes) {
  transfer(to, omp_get_default_device(), from, omp_get_default_device(), bytes);
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  transfer(to, omp_get_initial_device(), from, omp_get_default_device(), bytes);
}

}  // namespace raw
}  // namespace parallax::exec
