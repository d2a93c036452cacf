add_library(parallax_host STATIC
  core/cosmology.cpp
  core/run_config.cpp
  core/settings.cpp
  core/timers.cpp
  io/hdf5.cpp
  io/sha256.cpp
  io/snapshot_header.cpp
  io/snapshot_reader.cpp
  io/snapshot_writer.cpp
  io/spectrum_table.cpp)
target_link_libraries(parallax_host PUBLIC parallax_options fmt::fmt spdlog::spdlog
  nlohmann_json::nlohmann_json GSL::gsl HDF5::HDF5
  PRIVATE tomlplusplus::tomlplusplus OpenSSL::Crypto)
