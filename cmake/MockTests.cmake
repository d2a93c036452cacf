# Tests of the engine against mocks of what a machine may lack.
set(engine ${PROJECT_SOURCE_DIR}/engine)

if(PARALLAX_MPI)
  parallax_add_test(gpu_aware_test LIBRARIES parallax_mpi
    SOURCES ${engine}/domain/tests/gpu_aware_test.cpp ${engine}/domain/transport_mpi_gpu.cpp)
  target_compile_options(gpu_aware_test PRIVATE -O0)
endif()

# The CUDA back end shares all that this tests but the launch itself.
if(PARALLAX_GPU_BACKEND STREQUAL openmp AND gpu_arch MATCHES "^sm_")
  add_library(mock_cuda_driver SHARED ${engine}/exec/tests/mock_cuda/driver.cpp)
  target_link_libraries(mock_cuda_driver PRIVATE parallax_options)
  target_include_directories(mock_cuda_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(mock_cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock_cuda)

  set(sources ${PARALLAX_EXEC_SOURCES_gpu})
  list(FILTER sources INCLUDE REGEX nvidia)
  list(APPEND sources ../../base/timers.cpp ../domain/delivery_staging.cpp allocation.cpp pool.cpp tests/mock_cuda/runtime.cpp
       tests/nvidia_test.cpp)
  list(TRANSFORM sources PREPEND ${engine}/exec/)
  parallax_add_test(nvidia_test SOURCES ${sources} LIBRARIES parallax_backend_gpu fmt::fmt)
  target_compile_options(nvidia_test PRIVATE -O1)
  add_dependencies(nvidia_test mock_cuda_driver)
  set_tests_properties(nvidia_test PROPERTIES ENVIRONMENT_MODIFICATION
                       LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/tests/mock_cuda)
endif()
