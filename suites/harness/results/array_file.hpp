#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "suites/harness/verdicts/suite_result.hpp"

namespace parallax::suites {

/// Writes one HDF5 dataset for each array, at its path.
void write_arrays(const std::filesystem::path& file, const std::map<std::string, Array>& arrays);

}  // namespace parallax::suites
