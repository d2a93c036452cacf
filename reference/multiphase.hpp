#pragma once

#include <vector>

// The model of Springel & Hernquist (2003) with their parameters, for primordial gas, in cgs units.
namespace parallax::reference {

struct InterstellarMedium {
  double timescale = 2100 * 3.15576e13;
  double massive_fraction = 0.1;
  double evaporation = 1000;
  double supernova_temperature = 1e8, cloud_temperature = 1000;

  /// The threshold of star formation (their equation 23), as a mass density.
  [[nodiscard]] double threshold() const;

  struct Balance {
    double energy;     ///< Per mass, of both phases.
    double formation;  ///< Of long-lived stars, per mass and time.
  };

  /// Where the clouds grow by cooling as fast as they evaporate and form stars. Below the threshold
  /// it is gas of 1e4 K.
  [[nodiscard]] Balance at(double density) const;

  [[nodiscard]] double wind_speed(double mass_loading, double energy_fraction) const;

  /// A self-gravitating layer at rest.
  struct Sheet {
    double surface_density, formation;   ///< Per area.
    std::vector<double> height, column;  ///< And the mass per area from the middle up to it.
  };

  [[nodiscard]] Sheet sheet(double surface_density) const;
};

}  // namespace parallax::reference
