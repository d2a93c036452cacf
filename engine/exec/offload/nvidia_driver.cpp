#include "engine/exec/offload/nvidia_driver.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include <array>

#include "base/errors.hpp"

namespace parallax::exec::nvidia::driver {
namespace {

// Opened at run time, so that the program starts without a driver and can say what is missing.
template <class Call>
Call* driver_call(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* const call = library == nullptr ? nullptr : dlsym(library, name);
  if (call == nullptr) throw RunError("cannot find {} in NVIDIA's driver, libcuda.so.1", name);
  return reinterpret_cast<Call*>(call);
}

void check_result(CUresult result, const char* what) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  driver_call<decltype(cuGetErrorString)>("cuGetErrorString")(result, &text);
  throw RunError("CUDA failed in or before \"{}\": {}", what,
                 text == nullptr ? "unknown error" : text);
}

}  // namespace

void* load_module(const void* image) {
  auto* const load = driver_call<decltype(cuModuleLoadDataEx)>("cuModuleLoadDataEx");
  CUmodule module = nullptr;
  check_result(load(&module, image, 0, nullptr, nullptr),
               "load the kernels for " PARALLAX_GPU_ARCH);
  return module;
}

void* find_function(void* module, const char* symbol) {
  static auto* const find = driver_call<decltype(cuModuleGetFunction)>("cuModuleGetFunction");
  CUfunction function = nullptr;
  check_result(find(&function, static_cast<CUmodule>(module), symbol), symbol);
  return function;
}

void launch(void* function, int blocks, int threads, std::span<std::uint64_t> parameters,
            const char* what) {
  static auto* const start = driver_call<decltype(cuLaunchKernel)>("cuLaunchKernel");
  std::size_t bytes = parameters.size_bytes();
  std::array<void*, 5> buffer{CU_LAUNCH_PARAM_BUFFER_POINTER, parameters.data(),
                              CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  check_result(start(static_cast<CUfunction>(function), blocks, 1, 1, threads, 1, 1,
                     /*sharedMemBytes=*/0, /*hStream=*/nullptr, nullptr, buffer.data()),
               what);
}

}  // namespace parallax::exec::nvidia::driver
