set(version_file ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(parallax_version BYPRODUCTS ${version_file}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${version_file} -P ${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake)

# What the engine and the harness share. It includes nothing of either.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX tests/)
add_library(parallax_base STATIC ${sources} ${version_file})
add_dependencies(parallax_base parallax_version)
# The version file changes with each commit, so it is compiled on its own.
set_source_files_properties(${version_file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(parallax_base
  PUBLIC parallax_options fmt::fmt GSL::gsl HDF5::HDF5 nlohmann_json::nlohmann_json OpenSSL::Crypto
  PRIVATE spdlog::spdlog tomlplusplus::tomlplusplus)
set_target_properties(parallax_base PROPERTIES UNITY_BUILD_BATCH_SIZE 24)
target_compile_options(parallax_base PRIVATE -O2)

if(BUILD_TESTING)
  parallax_add_test(base_test LIBRARIES parallax_base parallax_reference SOURCES
    io/tests/binary_test.cpp
    io/tests/snapshot_test.cpp
    tests/cosmology_test.cpp
    tests/file_record_test.cpp
    tests/host_memory_test.cpp
    tests/keys_test.cpp)
  parallax_add_test(no_locks_test SOURCES io/tests/no_locks_test.cpp LIBRARIES parallax_base)
  target_compile_options(base_test PRIVATE -O0)
  target_compile_options(no_locks_test PRIVATE -O0)
  if(PARALLAX_OUTSIDE_DATA)
    parallax_add_test(outside_files_test SOURCES io/tests/outside_files_test.cpp
                      LIBRARIES parallax_base LABELS outside)
    target_compile_options(outside_files_test PRIVATE -O0)
    target_compile_definitions(outside_files_test
                               PRIVATE PARALLAX_OUTSIDE_DATA="${PARALLAX_OUTSIDE_DATA}")
  endif()
endif()

if(BUILD_TESTING AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # All that reading a binary snapshot takes. It needs no HDF5, so it can be fuzzed alone.
  set(binary_reader ${sources})
  list(FILTER binary_reader INCLUDE REGEX "^snapshot/(binary/|dialects/|attributes|fields|header)")
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(binary_fuzz snapshot/tests/binary_fuzz.cpp ${binary_reader})
  set_target_properties(binary_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                                               UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(binary_fuzz PRIVATE parallax_options fmt::fmt)
  target_compile_options(binary_fuzz PRIVATE ${sanitizers} -O0)
  target_link_options(binary_fuzz PRIVATE ${sanitizers})
  add_test(NAME binary_fuzz COMMAND binary_fuzz -seed=1 -runs=2000 -malloc_limit_mb=64)
endif()
