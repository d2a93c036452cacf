// The stand-in for libcudart: devices, memory, streams and events.
#include <cuda_runtime_api.h>

#include <cstdio>

#include "api/runtime.hpp"

using namespace simulator;

namespace {

thread_local cudaError_t last_error = cudaSuccess;

u64 address_of(const void* pointer) { return std::bit_cast<u64>(pointer); }
Event& event_of(cudaEvent_t event) { return *reinterpret_cast<Event*>(event); }

cudaError_t copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, bool asynchronous) {
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (bytes > 0 && kind != cudaMemcpyDefault &&
      (to_device != Memory::on_device(address_of(to)) ||
       from_device != Memory::on_device(address_of(from))))
    return result(kInvalidValue);
  return result(LockedDevice()->copy(address_of(to), address_of(from), bytes, asynchronous));
}

}  // namespace

cudaError_t simulator::result(Status status) {
  const auto error = static_cast<cudaError_t>(status);
  if (status != kSuccess && status != kNotReady) last_error = error;
  return error;
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorString(cudaError_t error) { return describe(error); }
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = LockedDevice()->count();
  return result(*count > 0 ? kSuccess : kNoDevice);
}
cudaError_t cudaGetDevice(int* ordinal) { return give(ordinal, LockedDevice()->current()); }
cudaError_t cudaSetDevice(int ordinal) { return result(LockedDevice()->select(ordinal)); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return give(&LockedDevice()->flags, flags); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return give(flags, LockedDevice()->flags); }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  return give(value, device_attribute(attribute));
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  if (ordinal < 0 || ordinal >= LockedDevice()->count()) return result(kInvalidDevice);
  *properties = {};
  std::snprintf(properties->name, sizeof(properties->name), "%s", kDeviceName);
  properties->totalGlobalMem = Memory::kCapacity;
  properties->major = device_attribute(cudaDevAttrComputeCapabilityMajor);
  properties->minor = device_attribute(cudaDevAttrComputeCapabilityMinor);
  properties->warpSize = device_attribute(cudaDevAttrWarpSize);
  properties->multiProcessorCount = device_attribute(cudaDevAttrMultiProcessorCount);
  properties->maxThreadsPerBlock = device_attribute(cudaDevAttrMaxThreadsPerBlock);
  properties->maxThreadsPerMultiProcessor =
      device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  properties->sharedMemPerBlock = device_attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  u64 address = 0;
  const Status status = LockedDevice()->allocate(address, bytes);
  *pointer = std::bit_cast<void*>(address);
  return result(status);
}
cudaError_t cudaFree(void* pointer) { return result(LockedDevice()->release(address_of(pointer))); }
cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = Memory::kCapacity - LockedDevice()->memory.used();
  return give(total, Memory::kCapacity);
}
cudaError_t cudaMallocHost(void** host, size_t bytes) {
  return result(LockedDevice()->allocate_pinned(*host, bytes));
}
cudaError_t cudaHostAlloc(void** host, size_t bytes, unsigned) {
  return cudaMallocHost(host, bytes);
}
cudaError_t cudaFreeHost(void* host) { return result(LockedDevice()->release_pinned(host)); }
cudaError_t cudaHostGetDevicePointer(void** pointer, void* host, unsigned) {
  if (LockedDevice()->memory.find(address_of(host)) == nullptr) return result(kInvalidValue);
  return give(pointer, host);
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy(to, from, bytes, kind, false);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
  return copy(to, from, bytes, kind, true);
}
cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return result(LockedDevice()->fill(address_of(to), value, bytes));
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t) {
  return cudaMemset(to, value, bytes);
}

cudaError_t cudaDeviceSynchronize() { return result(LockedDevice()->wait()); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaDeviceSynchronize(); }
cudaError_t cudaStreamQuery(cudaStream_t) { return result(LockedDevice()->query_stream()); }

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return give(event, reinterpret_cast<cudaEvent_t>(new Event));
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  return cudaEventCreate(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete &event_of(event);
  return cudaSuccess;
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  return result(LockedDevice()->record(event_of(event)));
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return result(LockedDevice()->wait(event_of(event)));
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return result(LockedDevice()->query(event_of(event)));
}
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return result(LockedDevice()->elapsed(*milliseconds, event_of(start), event_of(end)));
}
