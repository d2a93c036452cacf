# CUDA 13 writes device code in a new ELF layout. The offload runtime of older Clangs rejects it
# without a word, and then finds no GPU (llvm-project issue 159088). With those, device code has to
# go through CUDA 12's ptxas and nvlink; the driver and cuFFT may still be CUDA 13's.
set(PARALLAX_CUDA12_TOOLS ${PROJECT_SOURCE_DIR}/build/cuda12-tools CACHE PATH
    "A prefix with CUDA 12's bin/ptxas and bin/nvlink, for Clang below 22 with CUDA 13")

# Sets `result` to the folder to pass as --cuda-path: the toolkit, with bounded-ptxas as its ptxas.
function(parallax_cuda_for_clang result)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
  set(tools ${toolkit})
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13 AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)
    set(tools ${PARALLAX_CUDA12_TOOLS})
    if(NOT EXISTS ${tools}/bin/ptxas OR NOT EXISTS ${tools}/bin/nvlink)
      message(FATAL_ERROR "This Clang cannot load the device code of CUDA ${CUDAToolkit_VERSION}. "
              "Build with CUDA 12, or set PARALLAX_CUDA12_TOOLS to a prefix with its ptxas and "
              "nvlink, such as conda-forge's cuda-nvcc-tools=12.")
    endif()
  endif()

  set(mixed ${PROJECT_BINARY_DIR}/cuda-for-clang)
  file(MAKE_DIRECTORY ${mixed}/bin/real)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/cmake/bounded-ptxas ${mixed}/bin/ptxas SYMBOLIC)
  file(CREATE_LINK ${tools}/bin/ptxas ${mixed}/bin/real/ptxas SYMBOLIC)
  file(CREATE_LINK ${tools}/bin/nvlink ${mixed}/bin/nvlink SYMBOLIC)
  foreach(folder include lib64 nvvm)
    file(CREATE_LINK ${toolkit}/${folder} ${mixed}/${folder} SYMBOLIC)
  endforeach()
  set(${result} ${mixed} PARENT_SCOPE)
endfunction()
