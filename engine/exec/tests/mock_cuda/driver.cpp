#include <cuda.h>

#include <cstring>

#include "engine/exec/tests/mock_cuda/mock_cuda.hpp"

parallax::mock_cuda::Driver mock_cuda_driver;

struct CUfunc_st {
  std::string symbol;
};

CUresult cuGetErrorString(CUresult /*error*/, const char** pStr) {
  *pStr = "out of resources";
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule* /*module*/, const void* image, unsigned /*numOptions*/,
                            CUjit_option* /*options*/, void** /*optionValues*/) {
  return std::memcmp(image, "\177ELF", 4) == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleGetFunction(CUfunction* hfunc, CUmodule /*hmod*/, const char* name) {
  *hfunc = new CUfunc_st{name};
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned /*gridDimY*/,
                        unsigned /*gridDimZ*/, unsigned blockDimX, unsigned /*blockDimY*/,
                        unsigned /*blockDimZ*/, unsigned /*sharedMemBytes*/, CUstream hStream,
                        void** /*kernelParams*/, void** extra) {
  if (mock_cuda_driver.refuses) return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  const auto* words = static_cast<const std::uint64_t*>(extra[1]);
  const std::size_t count = *static_cast<const std::size_t*>(extra[3]) / sizeof *words;
  mock_cuda_driver = {f->symbol, gridDimX, blockDimX, hStream, {words, words + count}};
  return CUDA_SUCCESS;
}
