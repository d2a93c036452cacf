add_library(parallax_galaxy_problems OBJECT
  accretion.cpp
  laboratory.cpp
  multiphase.cpp
  parcels.cpp
  population.cpp
  sheets.cpp)
target_link_libraries(parallax_galaxy_problems PRIVATE parallax_host)
# The engines and the reference do the work, so optimising would only slow the build.
target_compile_options(parallax_galaxy_problems PRIVATE -O0)
target_sources(parallax_suites PRIVATE $<TARGET_OBJECTS:parallax_galaxy_problems>)
