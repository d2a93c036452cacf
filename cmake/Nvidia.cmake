# What the back ends on an NVIDIA GPU share: nvcc, CUB, cuFFT and NVTX.
find_package(CUDAToolkit REQUIRED)
string(REPLACE sm_ "" CMAKE_CUDA_ARCHITECTURES ${gpu_arch})
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # Unknown to CMake before 3.25.2.
set(keep_report ${PROJECT_SOURCE_DIR}/cmake/keep-report)
list(PREPEND CMAKE_CUDA_COMPILER_LAUNCHER ${keep_report})

add_library(parallax_cub STATIC ${PROJECT_SOURCE_DIR}/engine/exec/offload/cub_calls.cu)
target_include_directories(parallax_cub PRIVATE ${PROJECT_SOURCE_DIR})
set(nvidia_libraries parallax_cub CUDA::cufft CUDA::cudart ${CMAKE_DL_LIBS})
set(nvidia_sources offload/device_nvidia.cpp offload/fft_cufft.cpp offload/nvidia.cpp
    offload/nvidia_events.cpp offload/primitives_cub.cpp)
