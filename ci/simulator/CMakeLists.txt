# The PTX interpreter and its stand-ins for NVIDIA's libraries. ci/simulate builds and uses them.
cmake_minimum_required(VERSION 3.25)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR}/../../cmake)
include(PreferClang)
project(ParallaxSimulator CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(CUDAToolkit REQUIRED)
find_package(FFTW3 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_library(ptx_interpreter SHARED
  ptx/lexer.cpp ptx/parser.cpp
  decode/assemble.cpp decode/assign_rows.cpp decode/atomic.cpp decode/barrier.cpp decode/bits.cpp
  decode/builder.cpp decode/collective.cpp decode/comparison.cpp decode/decoder.cpp
  decode/floating.cpp decode/integer.cpp decode/link_branches.cpp decode/load_store.cpp decode/move.cpp
  execute/access.cpp execute/grid.cpp execute/memory.cpp execute/poison.cpp execute/races.cpp
  execute/warp.cpp
  device/attributes.cpp device/device.cpp device/image.cpp device/ledger.cpp device/module.cpp
  device/queue.cpp device/transfers.cpp
  api/annotations.cpp api/nvtx.cpp)
target_include_directories(ptx_interpreter PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(ptx_interpreter SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
# The handlers read a register as whatever type an instruction names, and change the rounding mode
# only between calls.
target_compile_options(ptx_interpreter PUBLIC -O2 -march=x86-64-v3 -fopenmp-simd -fwrapv
  -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-semantic-interposition -Wall -Wextra
  -Wno-missing-field-initializers)
target_link_options(ptx_interpreter PRIVATE -Wl,-Bsymbolic)
target_link_libraries(ptx_interpreter PUBLIC fmt::fmt
                      PRIVATE nlohmann_json::nlohmann_json ${LZ4_LIBRARY} ${ZSTD_LIBRARY})

# A stand-in has the file name and the symbol version that programs ask of the real library.
function(add_stand_in name version)
  add_library(${name} SHARED ${ARGN})
  set_target_properties(${name} PROPERTIES SOVERSION ${version})
  target_link_libraries(${name} PRIVATE ptx_interpreter)
  target_link_options(${name} PRIVATE -Wl,--default-symver)
endfunction()

file(STRINGS ${CUDAToolkit_INCLUDE_DIRS}/cufft.h cufft_version REGEX "define CUFFT_VER_MAJOR")
string(REGEX MATCH "[0-9]+" cufft_version "${cufft_version}")
add_stand_in(cuda 1 api/driver.cpp)
add_stand_in(cudart ${CUDAToolkit_VERSION_MAJOR} api/runtime.cpp api/runtime_launch.cpp)
add_stand_in(cufft ${cufft_version} api/cufft.cpp)
target_link_libraries(cufft PRIVATE FFTW3::double)

option(SIMULATOR_TESTS "Offer the target simulator_tests" OFF)
if(SIMULATOR_TESTS)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
