# What the engine and the harness share. It includes nothing of either.
add_library(parallax_base STATIC
  hdf5.cpp
  log.cpp)
target_link_libraries(parallax_base PUBLIC parallax_options fmt::fmt HDF5::HDF5 PRIVATE spdlog::spdlog)
