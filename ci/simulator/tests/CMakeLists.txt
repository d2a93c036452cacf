find_package(GTest REQUIRED)
add_executable(simulator_test arithmetic_test.cpp checks_test.cpp counts_test.cpp image_test.cpp
               test_kernel.cpp warp_test.cpp)
target_link_libraries(simulator_test PRIVATE ptx_interpreter GTest::gtest_main)
set_target_properties(simulator_test PROPERTIES UNITY_BUILD ON)

# It links NVIDIA's libraries, as the engine does.
add_custom_command(OUTPUT cuda_cases DEPENDS cuda_cases.cu
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -arch=sm_90 -cudart=shared --keep
          ${CMAKE_CURRENT_SOURCE_DIR}/cuda_cases.cu -L${CUDAToolkit_LIBRARY_DIR}
          $<TARGET_FILE:CUDA::cufft> -o cuda_cases)
add_custom_target(simulator_tests DEPENDS cuda_cases simulator_test)
