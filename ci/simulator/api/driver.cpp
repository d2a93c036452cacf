// The stand-in for libcuda: all that libomptarget looks up, and what a program needs to launch
// kernels itself.
#include <cuda.h>

#include <cstdio>

#include "device/device.hpp"

using namespace simulator;

struct CUctx_st {
  int ordinal;
};

namespace {

CUresult result(Status status) { return static_cast<CUresult>(status); }

template <class T, class U>
CUresult give(T* to, U value) {
  *to = value;
  return CUDA_SUCCESS;
}

u64 address_of(const void* host) { return std::bit_cast<u64>(host); }
Image& image_of(CUmodule module) { return *reinterpret_cast<Image*>(module); }
Entry& entry_of(CUfunction function) { return *reinterpret_cast<Entry*>(function); }
Event& event_of(CUevent event) { return *reinterpret_cast<Event*>(event); }

CUcontext context_of(int ordinal) {
  static auto& contexts = *new std::map<int, CUctx_st>;
  return &contexts.try_emplace(ordinal, ordinal).first->second;
}

std::vector<u8> packed_parameters(void** extra) {
  const u8* buffer = nullptr;
  std::size_t bytes = 0;
  for (; extra != nullptr && std::bit_cast<u64>(extra[0]) != CU_LAUNCH_PARAM_END_AS_INT;
       extra += 2) {
    const auto key = std::bit_cast<u64>(extra[0]);
    if (key == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) buffer = static_cast<const u8*>(extra[1]);
    if (key == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) bytes = *static_cast<std::size_t*>(extra[1]);
  }
  return {buffer, buffer + bytes};
}

std::map<CUlimit, std::size_t>& limits() {
  static auto& limits = *new std::map<CUlimit, std::size_t>{{CU_LIMIT_STACK_SIZE, 1024},
                                                            {CU_LIMIT_MALLOC_HEAP_SIZE, 8 << 20}};
  return limits;
}

}  // namespace

CUresult cuInit(unsigned) { return result(LockedDevice()->count() > 0 ? kSuccess : kNoDevice); }
CUresult cuDriverGetVersion(int* version) { return give(version, CUDA_VERSION); }
CUresult cuGetErrorString(CUresult error, const char** text) { return give(text, describe(error)); }

CUresult cuDeviceGetCount(int* count) { return give(count, LockedDevice()->count()); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  if (ordinal < 0 || ordinal >= LockedDevice()->count()) return CUDA_ERROR_INVALID_DEVICE;
  return give(device, ordinal);
}
CUresult cuDeviceGetName(char* name, int length, CUdevice) {
  std::snprintf(name, length, "%s", kDeviceName);
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  return give(value, device_attribute(attribute));
}
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return give(bytes, Memory::kCapacity); }
CUresult cuDeviceCanAccessPeer(int* can, CUdevice, CUdevice) { return give(can, 0); }

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice ordinal) {
  const LockedDevice device;
  *context = context_of(ordinal);
  return result(device->open_context(ordinal));
}
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxGetState(CUdevice ordinal, unsigned* flags, int* active) {
  const LockedDevice device;
  *flags = device->flags;
  return give(active, device->has_context(ordinal));
}
CUresult cuDevicePrimaryCtxSetFlags(CUdevice, unsigned flags) {
  return give(&LockedDevice()->flags, flags);
}
CUresult cuCtxSetCurrent(CUcontext context) {
  return context == nullptr ? CUDA_SUCCESS : result(LockedDevice()->select(context->ordinal));
}
CUresult cuCtxGetDevice(CUdevice* ordinal) { return give(ordinal, LockedDevice()->current()); }
CUresult cuCtxSynchronize() { return result(LockedDevice()->wait()); }
CUresult cuCtxGetLimit(size_t* value, CUlimit limit) { return give(value, limits()[limit]); }
CUresult cuCtxSetLimit(CUlimit limit, size_t value) { return give(&limits()[limit], value); }
CUresult cuCtxEnablePeerAccess(CUcontext, unsigned) { return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED; }

CUresult cuModuleLoadData(CUmodule* module, const void* bytes) {
  const LockedDevice device;
  Image* image = device->add_image(bytes);
  device->module(*image);  // The caller may free the bytes.
  return give(module, reinterpret_cast<CUmodule>(image));
}
CUresult cuModuleLoadDataEx(CUmodule* module, const void* bytes, unsigned, CUjit_option*, void**) {
  return cuModuleLoadData(module, bytes);
}
CUresult cuModuleUnload(CUmodule) { return CUDA_SUCCESS; }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  const LockedDevice device;
  if (!device->module(image_of(module)).has_kernel(name)) return CUDA_ERROR_NOT_FOUND;
  return give(function, reinterpret_cast<CUfunction>(device->entry(image_of(module), name)));
}
CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  const LockedDevice device;
  const Region* region = device->memory.find(device->module(image_of(module)).variable(name));
  if (region == nullptr) return CUDA_ERROR_NOT_FOUND;
  if (bytes != nullptr) *bytes = region->bytes;
  return address == nullptr ? CUDA_SUCCESS : give(address, region->address);
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  const LockedDevice device;
  const Entry& entry = entry_of(function);
  // libomptarget asks this of every kernel, so it is answered without decoding the kernel.
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
    return give(value, device->module(*entry.image).max_threads(entry.name));
  if (attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
    return give(value, device->kernel(entry).shared_bytes);
  return CUDA_ERROR_NOT_SUPPORTED;
}
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
    entry_of(function).dynamic_shared_limit = value;
  return CUDA_SUCCESS;
}
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream, void** values, void** extra) {
  const Shape shape{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
  const Status status =
      LockedDevice()->launch(entry_of(function), shape, values, packed_parameters(extra));
  return result(status == kInvalidConfiguration ? kInvalidValue : status);
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  u64 allocated = 0;
  const Status status = LockedDevice()->allocate(allocated, bytes);
  *address = allocated;
  return result(status);
}
CUresult cuMemFree(CUdeviceptr address) { return result(LockedDevice()->release(address)); }
CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream) {
  return cuMemAlloc(address, bytes);
}
CUresult cuMemFreeAsync(CUdeviceptr address, CUstream) {
  return result(LockedDevice()->memory.release(address) ? kSuccess : kInvalidValue);
}
CUresult cuMemAllocManaged(CUdeviceptr*, size_t, unsigned) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuMemAllocHost(void** host, size_t bytes) {
  return result(LockedDevice()->allocate_pinned(*host, bytes));
}
CUresult cuMemFreeHost(void* host) { return result(LockedDevice()->release_pinned(host)); }

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return result(LockedDevice()->copy(to, address_of(from), bytes, false));
}
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return result(LockedDevice()->copy(address_of(to), from, bytes, false));
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  return result(LockedDevice()->copy(to, from, bytes, true));
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return cuMemcpyDtoDAsync(to, address_of(from), bytes, stream);
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return cuMemcpyDtoDAsync(address_of(to), from, bytes, stream);
}
CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t bytes,
                           CUstream stream) {
  return cuMemcpyDtoDAsync(to, from, bytes, stream);
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream) {
  return result(LockedDevice()->fill(to, value, bytes));
}

CUresult cuStreamCreate(CUstream* stream, unsigned) {
  return give(stream, reinterpret_cast<CUstream>(new char));
}
CUresult cuStreamDestroy(CUstream stream) {
  delete reinterpret_cast<char*>(stream);
  return CUDA_SUCCESS;
}
CUresult cuStreamSynchronize(CUstream) { return cuCtxSynchronize(); }
CUresult cuStreamQuery(CUstream) { return result(LockedDevice()->query_stream()); }
CUresult cuStreamWaitEvent(CUstream, CUevent, unsigned) { return CUDA_SUCCESS; }

CUresult cuEventCreate(CUevent* event, unsigned) {
  return give(event, reinterpret_cast<CUevent>(new Event));
}
CUresult cuEventDestroy(CUevent event) {
  delete &event_of(event);
  return CUDA_SUCCESS;
}
CUresult cuEventRecord(CUevent event, CUstream) {
  return result(LockedDevice()->record(event_of(event)));
}
CUresult cuEventSynchronize(CUevent event) { return result(LockedDevice()->wait(event_of(event))); }
CUresult cuEventQuery(CUevent event) { return result(LockedDevice()->query(event_of(event))); }

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  *free = Memory::kCapacity - LockedDevice()->memory.used();
  return give(total, Memory::kCapacity);
}

// libomptarget looks up cuEventDestroy by that name, which the header maps to cuEventDestroy_v2.
#undef cuEventDestroy
extern "C" CUresult cuEventDestroy(CUevent event) { return cuEventDestroy_v2(event); }
