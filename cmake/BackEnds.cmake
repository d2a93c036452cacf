# The back ends of the engine's variants: cpu, gpu and checking.
include(Variants)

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

set(own_primitives scan.cpp sort.cpp)
set(cpu_flags "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CMAKE_CXX_COMPILER_ID STREQUAL NVHPC)
  set(cpu_flags -mprefer-vector-width=512)
  # Gathers are slower than the plain loads that they replace.
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-mno-gather PARALLAX_HAS_NO_GATHER)
  if(PARALLAX_HAS_NO_GATHER)
    list(APPEND cpu_flags -mno-gather)
  endif()
endif()
parallax_backend(cpu DEFINITIONS PARALLAX_BACKEND_HOST FLAGS ${cpu_flags}
  LIBRARIES OpenMP::OpenMP_CXX FFTW3::float SOURCES host/device.cpp host/fft_fftw.cpp ${own_primitives})

set(gpu_arch ${PARALLAX_GPU_ARCH})
if(gpu_arch STREQUAL auto)
  parallax_detect_gpu(gpu_arch)
endif()

if(PARALLAX_GPU_BACKEND STREQUAL openmp AND gpu_arch STREQUAL spir64)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL IntelLLVM)
    message(FATAL_ERROR "An Intel GPU needs icpx, not ${CMAKE_CXX_COMPILER}")
  endif()
  parallax_backend(gpu DEFINITIONS PARALLAX_BACKEND_OPENMP_TARGET PARALLAX_GPU_ARCH="Intel"
    FLAGS -fiopenmp -fopenmp-targets=spir64
    SOURCES offload/device_openmp.cpp offload/fft_none.cpp ${own_primitives})
elseif(PARALLAX_GPU_BACKEND STREQUAL openmp)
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
  # Before inlining, LLVM 19's OpenMP pass can take the running value of a reduction for its first
  # one. A GPU's link still runs the pass, on code that is inlined by then.
  set(no_early_pass -mllvm=-openmp-opt-disable)
  set(virtual_flags -fopenmp -fopenmp-targets=${CMAKE_SYSTEM_PROCESSOR}-pc-linux-gnu)

  if(gpu_arch STREQUAL virtual)
    parallax_backend(gpu DEFINITIONS PARALLAX_BACKEND_OPENMP_TARGET PARALLAX_VIRTUAL_DEVICE
      FLAGS ${virtual_flags} COMPILE ${no_early_pass} LINK ${offload_link}
      SOURCES offload/device_openmp.cpp offload/fft_none.cpp ${own_primitives})
  elseif(gpu_arch MATCHES "^sm_")
    include(Nvidia)
    set(CMAKE_CXX_LINKER_LAUNCHER ${keep_report})
    include(CudaForClang)
    parallax_cuda_for_clang(cuda_root)
    # --save-temps leaves the PTX for ci/check_ptx.py. offload/nvidia_region.hpp explains --wrap.
    parallax_backend(gpu
      DEFINITIONS PARALLAX_BACKEND_OPENMP_TARGET PARALLAX_NVIDIA PARALLAX_GPU_ARCH="${gpu_arch}"
      FLAGS -fopenmp -fopenmp-extensions --offload-arch=${gpu_arch} -foffload-lto --cuda-path=${cuda_root}
            --libomptarget-nvptx-bc-path=${llvm_lib} -fopenmp-cuda-mode
            -Wno-unknown-cuda-version -Wno-unused-command-line-argument
      COMPILE ${no_early_pass} LINK ${offload_link} "SHELL:-Xcuda-ptxas -v" -Wl,--save-temps
      -Wl,--wrap=__tgt_register_lib,--wrap=__tgt_unregister_lib,--wrap=__tgt_target_kernel
      LIBRARIES ${nvidia_libraries}
      SOURCES offload/nvidia_driver.cpp offload/nvidia_region.cpp ${nvidia_sources})
  elseif(gpu_arch MATCHES "^gfx")
    find_path(PARALLAX_ROCM_DEVICE_LIBS ocml.bc REQUIRED PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode
              HINTS $ENV{ROCM_PATH} /opt/rocm ${PROJECT_SOURCE_DIR}/build/rocm-device-libs)
    parallax_backend(gpu DEFINITIONS PARALLAX_BACKEND_OPENMP_TARGET PARALLAX_GPU_ARCH="${gpu_arch}"
      FLAGS -fopenmp --offload-arch=${gpu_arch} --rocm-device-lib-path=${PARALLAX_ROCM_DEVICE_LIBS}
            -fopenmp-cuda-mode -Wno-unused-command-line-argument
      COMPILE ${no_early_pass} LINK ${offload_link} SOURCES offload/device_openmp.cpp offload/fft_none.cpp ${own_primitives})
  else()
    message(FATAL_ERROR "PARALLAX_GPU_ARCH is ${gpu_arch}: use auto, virtual, sm_NN, gfxNNN or spir64")
  endif()

  if(PARALLAX_CHECKING_BUILD)
    parallax_backend(checking
      DEFINITIONS PARALLAX_BACKEND_OPENMP_TARGET PARALLAX_VIRTUAL_DEVICE PARALLAX_CHECKING
      FLAGS ${virtual_flags} COMPILE ${no_early_pass} LINK ${offload_link}
      SOURCES offload/device_openmp.cpp offload/guarded_memory.cpp offload/fft_none.cpp ${own_primitives})
  endif()
elseif(PARALLAX_GPU_BACKEND STREQUAL cuda)
  if(NOT gpu_arch MATCHES "^sm_")
    message(FATAL_ERROR "The CUDA back end needs a GPU, or PARALLAX_GPU_ARCH=sm_NN")
  endif()
  include(Nvidia)
  list(JOIN PARALLAX_COMMON_FLAGS , host_flags)
  # 128 and 177 warn of code and constants for other back ends. --keep leaves the PTX for ci/check_ptx.py.
  # Left alone, fmt 9 takes nvcc for a compiler without constexpr.
  parallax_backend(gpu DEFINITIONS PARALLAX_BACKEND_CUDA PARALLAX_GPU_ARCH="${gpu_arch}"
    NVCC_FLAGS --fmad=false --expt-relaxed-constexpr --diag-suppress=128,177 --ptxas-options=-v --keep
               --Werror=cross-execution-space-call -Xcompiler=${host_flags} -DFMT_USE_CONSTEXPR=1
    LIBRARIES OpenMP::OpenMP_CXX ${nvidia_libraries} SOURCES ${nvidia_sources})
elseif(PARALLAX_GPU_BACKEND STREQUAL openacc AND CMAKE_CXX_COMPILER_ID STREQUAL NVHPC)
  string(REPLACE sm_ cc capability ${gpu_arch})
  string(REPLACE virtual ccall capability ${capability})
  parallax_backend(gpu DEFINITIONS PARALLAX_BACKEND_OPENACC FLAGS -acc=gpu -gpu=${capability},nofma
    SOURCES offload/device_openacc.cpp offload/fft_none.cpp ${own_primitives})
elseif(PARALLAX_GPU_BACKEND STREQUAL openacc)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    message(FATAL_ERROR "The OpenACC back end needs NVHPC, or GCC (Debian: g++-12, gcc-12-offload-nvptx)")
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
    LINK -no-pie SOURCES offload/device_openacc.cpp offload/fft_none.cpp ${own_primitives})
  set(gpu_arch sm_80)
elseif(NOT PARALLAX_GPU_BACKEND STREQUAL none)
  message(FATAL_ERROR "PARALLAX_GPU_BACKEND is ${PARALLAX_GPU_BACKEND}: use openmp, openacc, cuda or none")
endif()

if(gpu IN_LIST PARALLAX_VARIANTS)
  message(STATUS "parallax-gpu: ${PARALLAX_GPU_BACKEND} back end, ${gpu_arch} device")
endif()
