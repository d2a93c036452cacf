# One interface target per engine variant, parallax_backend_<variant>: the flags, definitions and
# libraries of its back end. PARALLAX_EXEC_SOURCES_<variant> names its files in engine/exec.

function(parallax_backend variant)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEFINITIONS;FLAGS;LINK;LIBRARIES;SOURCES")
  set(target parallax_backend_${variant})
  add_library(${target} INTERFACE)
  target_compile_definitions(${target} INTERFACE ${arg_DEFINITIONS})
  # A kernel may state constants that only another back end reads, and vectors cross no ABI.
  target_compile_options(${target} INTERFACE ${arg_FLAGS} -Wno-unused-const-variable -Wno-psabi)
  target_link_options(${target} INTERFACE ${arg_FLAGS} ${arg_LINK})
  target_link_libraries(${target} INTERFACE ${arg_LIBRARIES})
  set(PARALLAX_EXEC_SOURCES_${variant} ${arg_SOURCES} PARENT_SCOPE)
  set(PARALLAX_FLAGS_${variant} ${arg_FLAGS} PARENT_SCOPE)
  set(PARALLAX_VARIANTS ${PARALLAX_VARIANTS} ${variant} PARENT_SCOPE)
endfunction()

# The architecture of this machine's first NVIDIA GPU, or `virtual`.
function(parallax_detect_gpu result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capability RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed AND capability MATCHES "^([0-9]+)\\.([0-9])")
    set(${result} sm_${CMAKE_MATCH_1}${CMAKE_MATCH_2} PARENT_SCOPE)
  else()
    set(${result} virtual PARENT_SCOPE)
  endif()
endfunction()

set(cpu_flags "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(cpu_flags -mprefer-vector-width=512)
endif()
parallax_backend(cpu DEFINITIONS PARALLAX_BACKEND_HOST FLAGS ${cpu_flags}
  LIBRARIES OpenMP::OpenMP_CXX FFTW3::float SOURCES host/device.cpp host/fft_fftw.cpp)

set(gpu_arch ${PARALLAX_GPU_ARCH})
if(gpu_arch STREQUAL auto)
  parallax_detect_gpu(gpu_arch)
endif()

if(PARALLAX_GPU_BACKEND STREQUAL openmp)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
    message(FATAL_ERROR "The OpenMP-target back end needs Clang 19 (Debian: clang-19, "
            "clang-tools-19, lld-19, llvm-19, libomp-19-dev), not ${CMAKE_CXX_COMPILER}. "
            "With GCC, use -DPARALLAX_GPU_BACKEND=openacc or none.")
  endif()
  file(REAL_PATH ${CMAKE_CXX_COMPILER} clang_path)
  cmake_path(GET clang_path PARENT_PATH clang_bin)
  find_library(PARALLAX_OMPTARGET omptarget REQUIRED HINTS ${clang_bin}/../lib
               PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu)
  cmake_path(GET PARALLAX_OMPTARGET PARENT_PATH llvm_lib)
  set(offload_link -L${llvm_lib} -Wl,-rpath,${llvm_lib})
  set(virtual_flags -fopenmp -fopenmp-targets=${CMAKE_SYSTEM_PROCESSOR}-pc-linux-gnu)

  if(gpu_arch STREQUAL virtual)
    parallax_backend(gpu DEFINITIONS PARALLAX_BACKEND_OPENMP_TARGET PARALLAX_VIRTUAL_DEVICE
      FLAGS ${virtual_flags} LINK ${offload_link}
      SOURCES offload/device_openmp.cpp offload/fft_none.cpp)
  elseif(gpu_arch MATCHES "^sm_")
    find_package(CUDAToolkit REQUIRED)
    include(CudaForClang)
    parallax_cuda_for_clang(cuda_root)
    # --save-temps leaves the PTX for ci/check_ptx.py.
    parallax_backend(gpu
      DEFINITIONS PARALLAX_BACKEND_OPENMP_TARGET PARALLAX_GPU_ARCH="${gpu_arch}"
      FLAGS -fopenmp --offload-arch=${gpu_arch} -foffload-lto --cuda-path=${cuda_root}
            --libomptarget-nvptx-bc-path=${llvm_lib} -fopenmp-cuda-mode
            -Wno-unknown-cuda-version -Wno-unused-command-line-argument
      LINK ${offload_link} "SHELL:-Xcuda-ptxas -v" -Wl,--save-temps LIBRARIES CUDA::cufft CUDA::cudart
      SOURCES offload/device_openmp.cpp offload/name_cuda.cpp offload/fft_cufft.cpp)
  else()
    message(FATAL_ERROR "PARALLAX_GPU_ARCH is ${gpu_arch}: use auto, virtual or sm_NN")
  endif()

  if(PARALLAX_CHECKING_BUILD)
    parallax_backend(checking
      DEFINITIONS PARALLAX_BACKEND_OPENMP_TARGET PARALLAX_VIRTUAL_DEVICE PARALLAX_CHECKING
      FLAGS ${virtual_flags} LINK ${offload_link}
      SOURCES offload/device_openmp.cpp offload/guarded_memory.cpp offload/fft_none.cpp)
  endif()
elseif(PARALLAX_GPU_BACKEND STREQUAL openacc)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    message(FATAL_ERROR "The OpenACC back end needs GCC (Debian: g++-12, gcc-12-offload-nvptx)")
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # With AVX-512, GCC copies through 256-bit integers, which its PTX compiler refuses.
    set(narrow_copies -mmove-max=128 -mstore-max=128)
  endif()
  # GCC 12 writes PTX for sm_80 at most; the driver compiles it for later GPUs.
  parallax_backend(gpu DEFINITIONS PARALLAX_BACKEND_OPENACC
    FLAGS -fopenacc -foffload=nvptx-none -foffload-options=-lm
          -foffload-options=nvptx-none=-misa=sm_80 -fcf-protection=none -fno-stack-protector
          ${narrow_copies}
    LINK -no-pie SOURCES offload/device_openacc.cpp offload/fft_none.cpp)
  set(gpu_arch sm_80)
elseif(NOT PARALLAX_GPU_BACKEND STREQUAL none)
  message(FATAL_ERROR "PARALLAX_GPU_BACKEND is ${PARALLAX_GPU_BACKEND}: use openmp, openacc or none")
endif()

if(gpu IN_LIST PARALLAX_VARIANTS)
  message(STATUS "parallax-gpu: ${PARALLAX_GPU_BACKEND} back end, ${gpu_arch} device")
endif()
