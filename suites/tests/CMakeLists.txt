parallax_add_test(suites_test
  SOURCES agreement_test.cpp analysis_test.cpp cluster_test.cpp differences_test.cpp
          digest_test.cpp groups_test.cpp harness_test.cpp inputs_test.cpp
          speedup_test.cpp statistics_test.cpp
  LIBRARIES parallax_suites)
# The work is done in the library, and tests compile much faster without optimisation.
target_compile_options(suites_test PRIVATE -O0)

function(parallax_add_engine_test name)
  parallax_add_test(${name} ${ARGN} LIBRARIES parallax_suites)
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE
    PARALLAX_CPU_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/parallax-cpu"
    PARALLAX_GPU_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/parallax-gpu")
endfunction()

parallax_add_engine_test(planted_faults_test SOURCES ensemble_test.cpp faults_test.cpp idle_test.cpp)

foreach(suite dmo-box shock-tube hydro cluster-nonrad cluster-full scaling)
  parallax_add_suite(${suite})
endforeach()

if(NOT PARALLAX_GPU_BACKEND STREQUAL none)
  if(PARALLAX_OUTSIDE_DATA)
    parallax_add_engine_test(outside_test
      SOURCES outside/gadget4_box_test.cpp outside/groups_test.cpp outside/linear_theory_test.cpp
      LABELS outside)
    target_compile_definitions(outside_test PRIVATE PARALLAX_OUTSIDE_DATA="${PARALLAX_OUTSIDE_DATA}")
    set_tests_properties(outside_test PROPERTIES LABELS outside RUN_SERIAL ON)
    parallax_allow_ranks(outside_test)
  endif()
endif()
