#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace parallax::io {

/// A linear matter spectrum: k in h/Mpc, increasing, and P in (Mpc/h)^3.
struct SpectrumTable {
  std::vector<double> k;
  std::vector<double> power;
  std::optional<double> redshift;  ///< Where the header states it, as CLASS's does.
};

/// Reads two columns as CAMB and CLASS write them, split by blanks, tabs, commas or semicolons.
SpectrumTable read_spectrum_table(const std::filesystem::path& path);

}  // namespace parallax::io
