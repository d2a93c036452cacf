#pragma once

#include <filesystem>

#include "suites/problems/gas/gas.hpp"

namespace parallax::suites::gas {

/// Writes GADGET HDF5 that states no units.
void write_gas(const std::filesystem::path& path, const Gas& gas);

/// Reads the gas of one HDF5 file. Throws RunError unless its IDs are 1 to N, each once.
Gas read_gas(const std::filesystem::path& path);

}  // namespace parallax::suites::gas
