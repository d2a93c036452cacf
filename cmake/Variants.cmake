# parallax_backend(VARIANT ...) makes the interface target parallax_backend_<variant>: the flags,
# definitions and libraries of a back end. PARALLAX_EXEC_SOURCES_<variant> names its files in
# engine/exec.
function(parallax_backend variant)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEFINITIONS;FLAGS;COMPILE;NVCC_FLAGS;LINK;LIBRARIES;SOURCES")
  set(target parallax_backend_${variant})
  add_library(${target} INTERFACE)
  target_compile_definitions(${target} INTERFACE ${arg_DEFINITIONS})
  # A kernel may state constants that only another back end reads, and vectors cross no ABI.
  set(quiet -Wno-unused-const-variable -Wno-psabi)
  target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${arg_FLAGS};${arg_COMPILE}>"
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang,GNU,IntelLLVM>:${quiet}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${arg_NVCC_FLAGS}>")
  target_link_options(${target} INTERFACE ${arg_FLAGS} ${arg_LINK})
  target_link_libraries(${target} INTERFACE ${arg_LIBRARIES})
  set(PARALLAX_EXEC_SOURCES_${variant} ${arg_SOURCES} PARENT_SCOPE)
  set(PARALLAX_FLAGS_${variant} ${arg_FLAGS} ${arg_COMPILE} ${arg_NVCC_FLAGS} PARENT_SCOPE)
  set(PARALLAX_VARIANTS ${PARALLAX_VARIANTS} ${variant} PARENT_SCOPE)
endfunction()

# parallax_device_sources(TARGET VARIANT FILE...) adds files that may launch kernels. A GPU's compiler
# reads the headers once for the host and once for the device, so it gets many files at a time: nvcc
# through .cu files.
function(parallax_device_sources target variant)
  set(batch_size 16)
  if(variant STREQUAL gpu AND gpu_arch MATCHES "^sm_" AND PARALLAX_GPU_BACKEND STREQUAL openmp)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE ${batch_size})
  endif()
  if(NOT (variant STREQUAL gpu AND PARALLAX_GPU_BACKEND STREQUAL cuda))
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()
  set(files ${ARGN})
  set(without_kernels ${ARGN})
  list(FILTER files EXCLUDE REGEX nvidia)
  list(REMOVE_ITEM without_kernels ${files})
  target_sources(${target} PRIVATE ${without_kernels})
  list(TRANSFORM files REPLACE "(.+)" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\1\"\n")
  list(LENGTH files count)
  math(EXPR last "${count} - 1")
  foreach(first RANGE 0 ${last} ${batch_size})
    list(SUBLIST files ${first} ${batch_size} batch)
    list(JOIN batch "" includes)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/${target}_${first}.cu)
    file(CONFIGURE OUTPUT ${unit} CONTENT "${includes}")
    target_sources(${target} PRIVATE ${unit})
  endforeach()
endfunction()
