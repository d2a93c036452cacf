#pragma once

#include <filesystem>
#include <vector>

#include "engine/physics/subgrid/ionisation.hpp"

namespace parallax::subgrid {

/// Before its earliest epoch there is no radiation.
struct UvBackground {
  std::vector<double> epochs;  ///< log10(1 + z), increasing.
  std::vector<Radiation> radiation;

  static UvBackground published();

  /// From a TREECOOL file. Like all readers of tables, it throws InputError.
  static UvBackground read(const std::filesystem::path& path);

  /// Linear between the epochs; after the latest, that one's.
  [[nodiscard]] Radiation at(double epoch) const;
};

/// The net cooling by metals of solar abundance, in erg cm^3 / s. An axis with one node is one that
/// the rate does not depend on.
struct MetalCooling {
  std::vector<double> epochs, log_densities, log_temperatures;
  std::vector<double> rates;  ///< With the last axis running fastest.
  bool per_electron;          ///< Per n_e n_H, not per n_H^2.

  static MetalCooling published();

  /// From a CLOUDY table in HDF5.
  static MetalCooling read(const std::filesystem::path& path);
};

}  // namespace parallax::subgrid
