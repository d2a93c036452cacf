#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "engine/physics/subgrid/elements.hpp"

// Single stars. Masses are in Msun, and ages in Myr.
namespace parallax::subgrid {

/// All that a star ejects, whether it made it or was born with it.
using Ejecta = Elements<double>;

/// Primordial gas, with a share of metals in the Sun's proportions.
Elements<double> scaled_solar(double metallicity);

/// From the mass of all ejecta and of all metals, and then those of He to Fe.
Ejecta ejecta_of(const double* values);

struct Yields {
  struct Series {
    std::vector<double> masses;  ///< Increasing.
    std::vector<Ejecta> ejecta;
  };
  std::map<double, Series> by_metallicity;

  static Yields published_snii();
  static Yields published_agb();
  static Yields read(const std::filesystem::path& path);

  void add(double mass, double metallicity, const Ejecta& ejecta);

  /// Linear in the mass and the metallicity. Beyond the masses, a star ejects the same shares of
  /// itself as the nearest. Metals beyond the table's pass through it.
  [[nodiscard]] Ejecta of(double mass, double metallicity) const;
};

Ejecta published_snia();
Ejecta read_snia(const std::filesystem::path& path);

/// Without a table, the fit of Padovani & Matteucci (1993).
struct Lifetimes {
  struct Series {
    std::vector<double> log_ages, log_masses;  ///< The oldest last.
  };
  std::map<double, Series> by_metallicity;

  static Lifetimes read(const std::filesystem::path& path);

  /// Of the stars that die at this age. No stars die before a table's shortest life, or after its
  /// longest.
  [[nodiscard]] double dying_mass(double age, double metallicity) const;
};

}  // namespace parallax::subgrid
