# CUDA 13 writes device code in a new ELF layout. The offload runtime of older Clangs rejects it
# without a word, and then finds no GPU (llvm-project issue 159088). With those, device code has to
# go through CUDA 12's ptxas and nvlink; the driver and cuFFT may still be CUDA 13's.
set(PARALLAX_CUDA12_TOOLS ${PROJECT_SOURCE_DIR}/build/cuda12-tools CACHE PATH
    "A prefix with CUDA 12's bin/ptxas and bin/nvlink, for Clang below 22 with CUDA 13")

# Sets `result` to the folder to pass as --cuda-path.
function(parallax_cuda_for_clang result)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
  set(${result} ${toolkit} PARENT_SCOPE)
  if(CUDAToolkit_VERSION VERSION_LESS 13 OR CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
    return()
  endif()

  set(mixed ${PROJECT_BINARY_DIR}/cuda-for-clang)
  file(MAKE_DIRECTORY ${mixed}/bin)
  foreach(tool ptxas nvlink)
    if(NOT EXISTS ${PARALLAX_CUDA12_TOOLS}/bin/${tool})
      message(FATAL_ERROR "This Clang cannot load the device code of CUDA ${CUDAToolkit_VERSION}. "
              "Build with CUDA 12, or set PARALLAX_CUDA12_TOOLS to a prefix with its ptxas and "
              "nvlink, such as conda-forge's cuda-nvcc-tools=12.")
    endif()
    file(CREATE_LINK ${PARALLAX_CUDA12_TOOLS}/bin/${tool} ${mixed}/bin/${tool} SYMBOLIC)
  endforeach()
  foreach(folder include lib64 nvvm)
    file(CREATE_LINK ${toolkit}/${folder} ${mixed}/${folder} SYMBOLIC)
  endforeach()
  set(${result} ${mixed} PARENT_SCOPE)
endfunction()
