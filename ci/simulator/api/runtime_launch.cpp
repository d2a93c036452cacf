// The stand-in for libcudart: kernels. nvcc's generated code calls the functions with underscores,
// which the toolkit declares in crt/host_runtime.h and crt/device_functions.h.
#include <algorithm>
#include <unordered_map>

#include "api/runtime.hpp"

using namespace simulator;

namespace {

struct Configuration {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};

thread_local std::vector<Configuration> configurations;

/// Both a kernel's stub on the host and its handle lead to its entry.
std::unordered_map<const void*, Entry*>& entries() {
  static auto& entries = *new std::unordered_map<const void*, Entry*>;
  return entries;
}

template <class F>
cudaError_t with_entry(const void* function, F use) {
  const LockedDevice device;
  const auto found = entries().find(function);
  return result(found == entries().end() ? kInvalidHandle : use(device, *found->second));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(void* fatbin) {
  return reinterpret_cast<void**>(LockedDevice()->add_image(fatbin));
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 1; }
// Nothing to do: a module allocates its own variables, and no call here lets the host reach them.
void __cudaRegisterVar(void**, char*, char*, const char*, int, size_t, int, int) {}

void __cudaRegisterFunction(void** image, const char* stub, char*, const char* name, int, uint3*,
                            uint3*, dim3*, dim3*, int*) {
  const LockedDevice device;
  Entry* entry = device->entry(*reinterpret_cast<Image*>(image), name);
  entries()[stub] = entries()[entry] = entry;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       void* stream) {
  const Configuration configuration = configurations.back();
  configurations.pop_back();
  *grid = configuration.grid;
  *block = configuration.block;
  *shared_bytes = configuration.shared_bytes;
  return give(static_cast<cudaStream_t*>(stream), configuration.stream);
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** values,
                             size_t shared_bytes, cudaStream_t) {
  const Shape shape{
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<u32>(shared_bytes)};
  return with_entry(function, [&](const LockedDevice& device, const Entry& entry) {
    return device->launch(entry, shape, values);
  });
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* stub) {
  return with_entry(stub, [&](const LockedDevice&, Entry& entry) {
    *kernel = reinterpret_cast<cudaKernel_t>(&entry);
    return kSuccess;
  });
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** values,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, values, shared_bytes, stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return with_entry(function, [&](const LockedDevice& device, const Entry& entry) {
    const Kernel& kernel = device->kernel(entry);
    *attributes = {};
    attributes->sharedSizeBytes = kernel.shared_bytes;
    attributes->localSizeBytes = kernel.local_bytes;
    attributes->maxThreadsPerBlock = kernel.max_threads;
    // CUB chooses its tuning by this, and must choose the one that was compiled.
    attributes->ptxVersion = attributes->binaryVersion =
        device->module(*entry.image).architecture();
    return kSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return with_entry(function, [&](const LockedDevice&, Entry& entry) {
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
      entry.dynamic_shared_limit = value;
    return kSuccess;
  });
}

/// Registers are left out, since only ptxas knows how many a kernel takes.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned) {
  return with_entry(function, [&](const LockedDevice& device, const Entry& entry) {
    if (threads <= 0) return kInvalidValue;
    const int shared = std::max<int>(1, device->kernel(entry).shared_bytes + shared_bytes);
    *blocks = std::min({device_attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
                        device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / threads,
                        device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / shared});
    return kSuccess;
  });
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
