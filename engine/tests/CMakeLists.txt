# Tests lie beside what they test; this folder holds what they share, and registers them.
set(host_tests
  app/tests/configuration_test.cpp
  domain/tests/timers_test.cpp
  domain/tests/partition_test.cpp
  ic/tests/cells_test.cpp
  ic/tests/spectrum_test.cpp
  ic/tests/spectrum_table_test.cpp
  io/tests/state_hash_test.cpp
  integrator/tests/time_line_test.cpp
  particles/tests/declarations_test.cpp
  physics/subgrid/tests/models_test.cpp)
set(device_tests
  domain/tests/fft_test.cpp
  domain/tests/ranks_test.cpp
  exec/tests/primitives_test.cpp
  exec/tests/queue_test.cpp
  analysis/fields/tests/fields_test.cpp
  physics/gravity/tests/ageing_tree_test.cpp
  physics/gravity/tests/gravity_test.cpp
  physics/gravity/tests/mesh_test.cpp
  analysis/halos/tests/halos_test.cpp
  ic/tests/generate_test.cpp
  app/tests/refusal_test.cpp
  app/tests/simulation_test.cpp
  particles/tests/records_test.cpp
  physics/sph/tests/neighbours_test.cpp
  physics/sph/tests/scheme_test.cpp
  physics/subgrid/tests/contacts_test.cpp
  tests/device_main.cpp
  tests/systems.cpp
  tree/tests/tree_test.cpp)
list(TRANSFORM host_tests PREPEND ../)
list(TRANSFORM device_tests PREPEND ../)

parallax_add_test(engine_host_test SOURCES ${host_tests} LIBRARIES parallax_host parallax_reference)
target_compile_options(engine_host_test PRIVATE -O0)

if(PARALLAX_OUTSIDE_DATA)
  add_test(NAME outside_gas_test COMMAND ${PARALLAX_TEST_PYTHON} -B -m pytest -s
           ${PROJECT_SOURCE_DIR}/engine/physics/sph/tests/test_beside_gadget4.py
           ${PROJECT_SOURCE_DIR}/engine/physics/subgrid/tests/test_beside_published.py)
  set_tests_properties(outside_gas_test PROPERTIES LABELS outside ENVIRONMENT
    "PARALLAX_ENGINE=$<TARGET_FILE:parallax-cpu>;PARALLAX_OUTSIDE_DATA=${PARALLAX_OUTSIDE_DATA}")
endif()

# Every back end runs the same tests.
foreach(variant IN LISTS PARALLAX_VARIANTS)
  parallax_add_test(engine_${variant}_test
                    LIBRARIES parallax_engine_${variant} parallax_reference LABELS ${variant})
  parallax_device_sources(engine_${variant}_test ${variant} ${device_tests})
  target_compile_options(engine_${variant}_test PRIVATE -O1)
endforeach()
if(checking IN_LIST PARALLAX_VARIANTS)
  target_sources(engine_checking_test PRIVATE ../exec/tests/checking_test.cpp)
  # Each launch changes page protections, which is far slower with several threads.
  set_property(TEST engine_checking_test APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=1)
endif()

include(MockTests)

# Reading files and refusing bad input is host code, which the CPU build tests for both.
# same_bits.py holds the GPU build to it for the look-ahead and for outliers.
set(program_tests ${PROJECT_SOURCE_DIR}/engine/app/tests)
set(left_out_gpu test_bad_input.py test_files.py test_headers.py test_look_ahead.py test_memory.py
                 test_outliers.py test_subgrid_input.py)
list(TRANSFORM left_out_gpu PREPEND --ignore=${program_tests}/)
set(kills_cpu 20)
set(kills_gpu 6)
foreach(variant cpu gpu)
  if(variant IN_LIST PARALLAX_VARIANTS)
    add_test(NAME engine_${variant}_program_test
             COMMAND ${PARALLAX_TEST_PYTHON} -B -m pytest ${program_tests} ${left_out_${variant}})
    set_tests_properties(engine_${variant}_program_test PROPERTIES LABELS ${variant} COST 1000 ENVIRONMENT
      "PARALLAX_ENGINE=$<TARGET_FILE:parallax-${variant}>;PARALLAX_TEST_KILLS=${kills_${variant}}")
    parallax_allow_ranks(engine_${variant}_program_test)
  endif()
endforeach()

if(gpu IN_LIST PARALLAX_VARIANTS)
  add_test(NAME same_bits_test COMMAND ${PARALLAX_TEST_PYTHON} -B -m pytest
           ${PROJECT_SOURCE_DIR}/engine/app/tests/same_bits.py)
  set_tests_properties(same_bits_test PROPERTIES LABELS "gpu;exact" ENVIRONMENT
    "PARALLAX_ENGINE=$<TARGET_FILE:parallax-cpu>;PARALLAX_OTHER_ENGINES=$<TARGET_FILE:parallax-gpu>")
  parallax_allow_ranks(same_bits_test)
endif()

function(add_ranks_test variant ranks filter)
  set(name engine_${variant}_on_${ranks}_ranks_test)
  add_test(NAME ${name} COMMAND ${PARALLAX_MPIEXEC} ${ranks} $<TARGET_FILE:engine_${variant}_test>
                                --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES LABELS ${variant} ENVIRONMENT OMP_NUM_THREADS=1)
  parallax_allow_ranks(${name})
endfunction()

if(PARALLAX_MPI)
  add_ranks_test(cpu 2 TwoRanks.*)
  foreach(variant IN LISTS PARALLAX_VARIANTS)
    add_ranks_test(${variant} 3 Ranks.*:*FftOfShape*)
    add_ranks_test(${variant} 7 Ranks.*:*FftOfShape*)
  endforeach()
endif()
