set(PARALLAX_CPU_ARCH native CACHE STRING "The -march of all host code, such as x86-64-v3")
set(PARALLAX_GPU_BACKEND openmp CACHE STRING "Back end of parallax-gpu: openmp, openacc, cuda or none")
set_property(CACHE PARALLAX_GPU_BACKEND PROPERTY STRINGS openmp openacc cuda none)
set(PARALLAX_GPU_ARCH auto CACHE STRING
    "Target of parallax-gpu: auto (this machine's GPU, else virtual), virtual, sm_NN, gfxNNN or spir64")
option(PARALLAX_ENGINE "Build the engine; without it, only the harness is built" ON)
option(PARALLAX_MPI "Run on many ranks" ON)
option(PARALLAX_BENCHMARKS "Build the benchmark programs" ${BUILD_TESTING})
option(PARALLAX_CHECKING_BUILD "Build parallax-checking, which guards device memory" ${BUILD_TESTING})
option(PARALLAX_WARNINGS_ARE_ERRORS "Stop at a compiler warning" OFF)
if(NOT PARALLAX_ENGINE)
  set(PARALLAX_MPI OFF)
  set(PARALLAX_BENCHMARKS OFF)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Installed programs keep finding a site's libraries without its modules loaded.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# No contraction: a fused multiply-add happens where the source says so, on every compiler.
set(PARALLAX_COMMON_FLAGS -march=${PARALLAX_CPU_ARCH} -ffp-contract=off -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL NVHPC)
  set(PARALLAX_COMMON_FLAGS -tp=${PARALLAX_CPU_ARCH} -Mnofma -Kieee)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL IntelLLVM)
  list(PREPEND PARALLAX_COMMON_FLAGS -fp-model=precise -Wno-overriding-option)
endif()

add_library(parallax_options INTERFACE)
target_include_directories(parallax_options INTERFACE ${PROJECT_SOURCE_DIR})
set(warnings -Wall -Wextra $<$<BOOL:${PARALLAX_WARNINGS_ARE_ERRORS}>:-Werror>)
target_compile_options(parallax_options
                       INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${PARALLAX_COMMON_FLAGS};${warnings}>")
