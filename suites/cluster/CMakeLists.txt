add_library(parallax_cluster_suite OBJECT
  agreement.cpp
  budgets.cpp
  cluster.cpp
  full_physics.cpp
  galaxies.cpp
  galaxy_measures.cpp
  halo.cpp
  nonradiative.cpp
  truth.cpp)
target_link_libraries(parallax_cluster_suite PRIVATE parallax_host)
# The engines do the work, so more optimisation would only slow the build.
target_compile_options(parallax_cluster_suite PRIVATE -O1)
target_sources(parallax_suites PRIVATE $<TARGET_OBJECTS:parallax_cluster_suite>)

if(BUILD_TESTING AND NOT PARALLAX_GPU_BACKEND STREQUAL none)
  foreach(physics nonrad full)
    add_test(NAME cluster_${physics}_smoke
             COMMAND parallax suite cluster-${physics} --size smoke
                     --out ${PROJECT_BINARY_DIR}/cluster-${physics} --overwrite)
    set_tests_properties(cluster_${physics}_smoke PROPERTIES LABELS suite RUN_SERIAL ON)
  endforeach()
endif()
