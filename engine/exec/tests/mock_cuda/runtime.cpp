#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include "engine/exec/tests/mock_cuda/mock_cuda.hpp"

using parallax::mock_cuda::runtime;

parallax::mock_cuda::Runtime& parallax::mock_cuda::runtime() {
  static Runtime state;
  return state;
}

struct CUevent_st {
  bool reached = false;
};

namespace {

std::map<const char*, std::size_t, std::greater<>> pinned_blocks;

bool is_pinned(const void* memory, std::size_t bytes) {
  const auto* start = static_cast<const char*>(memory);
  const auto block = pinned_blocks.lower_bound(start);
  return block != pinned_blocks.end() && start + bytes <= block->first + block->second;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 4;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int /*device*/) {
  runtime().name.copy(prop->name, sizeof prop->name - 1);
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  runtime().contexts.push_back(device);
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t /*error*/) { return "an illegal address"; }

cudaError_t cudaMalloc(void** devPtr, std::size_t size) {
  *devPtr = std::malloc(size);
  return cudaSuccess;
}

cudaError_t cudaFree(void* devPtr) {
  std::free(devPtr);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** ptr, std::size_t size) {
  *ptr = std::malloc(size);
  ++runtime().pinned_allocations;
  pinned_blocks[static_cast<char*>(*ptr)] = size;
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* ptr) {
  pinned_blocks.erase(static_cast<char*>(ptr));
  return cudaFree(ptr);
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, std::size_t count, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  if (kind != cudaMemcpyDeviceToDevice &&
      !is_pinned(kind == cudaMemcpyHostToDevice ? src : dst, count))
    ++runtime().pageable_copies;
  runtime().queue.emplace_back([=] { std::memcpy(dst, src, count); });
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  ++runtime().waits;
  for (const auto& work : std::exchange(runtime().queue, {})) work();
  return runtime().kernel_faulted ? cudaErrorIllegalAddress : cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  ++runtime().events;
  event->reached = false;
  runtime().queue.emplace_back([event] { event->reached = true; });
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  *ms = 0;
  return start->reached && end->reached ? cudaSuccess : cudaErrorNotReady;
}
