# The two suites with gas, and what they share.
add_library(parallax_gas_suites OBJECT
  agreement.cpp
  case_suite.cpp
  convergence.cpp
  energy.cpp
  experiment.cpp
  gas_file.cpp
  lattice.cpp
  profile.cpp
  tube.cpp
  tube_checks.cpp
  ../hydro/cleaning.cpp
  ../hydro/cosmic_slab.cpp
  ../hydro/evrard.cpp
  ../hydro/heat.cpp
  ../hydro/hydro.cpp
  ../hydro/jeans.cpp
  ../hydro/kelvin_helmholtz.cpp
  ../hydro/pancake.cpp
  ../hydro/sedov.cpp
  ../hydro/sod.cpp
  ../hydro/sphere.cpp
  ../hydro/waves.cpp
  ../shock_tube/shock_tube.cpp
  ../shock_tube/targets.cpp)
target_link_libraries(parallax_gas_suites PRIVATE parallax_host)
# The engines do the work, so more optimisation would only slow the build.
target_compile_options(parallax_gas_suites PRIVATE -O1)
set_target_properties(parallax_gas_suites PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_sources(parallax_suites PRIVATE $<TARGET_OBJECTS:parallax_gas_suites>)

if(BUILD_TESTING)
  parallax_add_test(gas_suites_test SOURCES tests/measures_test.cpp tests/tube_test.cpp
    LIBRARIES parallax_suites)
  parallax_add_test(gas_faults_test SOURCES tests/faults_test.cpp LIBRARIES parallax_suites)
  target_compile_options(gas_suites_test PRIVATE -O0)
  target_compile_options(gas_faults_test PRIVATE -O0)
  target_compile_definitions(gas_faults_test PRIVATE
    PARALLAX_CPU_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/parallax-cpu")
endif()
