# All that reading a binary snapshot takes. It needs no HDF5, so it can be fuzzed alone.
set(binary_reader
  snapshot/attributes.cpp
  snapshot/binary/binary_file.cpp
  snapshot/binary/binary_header.cpp
  snapshot/binary/blocks.cpp
  snapshot/binary/labels.cpp
  snapshot/dialects/arepo.cpp
  snapshot/dialects/dataset_units.cpp
  snapshot/dialects/dialect.cpp
  snapshot/dialects/gadget2.cpp
  snapshot/dialects/gadget3.cpp
  snapshot/dialects/gadget4.cpp
  snapshot/dialects/gizmo.cpp
  snapshot/dialects/monofonic.cpp
  snapshot/dialects/music.cpp
  snapshot/dialects/ngenic.cpp
  snapshot/dialects/opengadget3.cpp
  snapshot/dialects/parallax.cpp
  snapshot/dialects/swift.cpp
  snapshot/dialects/swift_ic.cpp
  snapshot/fields.cpp
  snapshot/header.cpp)

# What the engine and the harness share. It includes nothing of either.
add_library(parallax_base STATIC
  ${binary_reader}
  file_record.cpp
  hdf5.cpp
  host_memory.cpp
  log.cpp
  output_lock.cpp
  snapshot/file.cpp
  snapshot/hdf5_file.cpp
  snapshot/hdf5_storage.cpp
  snapshot/series.cpp
  snapshot/snapshot.cpp
  suggestion.cpp)
target_link_libraries(parallax_base PUBLIC parallax_options fmt::fmt HDF5::HDF5
                                    PRIVATE OpenSSL::Crypto spdlog::spdlog)
# Bookkeeping, but for loops that the disk or HDF5 outweighs.
target_compile_options(parallax_base PRIVATE -O1)
set_target_properties(parallax_base PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

if(BUILD_TESTING AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(binary_fuzz snapshot/tests/binary_fuzz.cpp ${binary_reader})
  set_target_properties(binary_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                                               UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(binary_fuzz PRIVATE parallax_options fmt::fmt)
  target_compile_options(binary_fuzz PRIVATE ${sanitizers} -O0)
  target_link_options(binary_fuzz PRIVATE ${sanitizers})
  add_test(NAME binary_fuzz COMMAND binary_fuzz -seed=1 -runs=2000 -malloc_limit_mb=64)
endif()
