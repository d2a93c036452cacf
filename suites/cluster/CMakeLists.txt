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
