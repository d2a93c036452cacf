#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace parallax::io {

/// A linear matter spectrum: k in h/Mpc, increasing, and P in (Mpc/h)^3.
struct SpectrumTable {
  std::vector<double> k;
  std::vector<double> power;
  double redshift = 0;
};

/// Reads two columns, split by blanks, tabs, commas or semicolons, and converts them from the units
/// that the header states. By default they are as CAMB and CLASS write them, at z = 0. A given
/// `redshift` overrides the header's.
SpectrumTable read_spectrum_table(const std::filesystem::path& path, double h,
                                  std::optional<double> redshift = {});

}  // namespace parallax::io
