#pragma once

#include <numbers>
#include <string>

#include "suites/problems/gas/problem.hpp"

namespace parallax::suites::hydro {

using gas::Gas;
using gas::Triple;

/// One wavelength of an Einstein-de Sitter universe that holds only gas, in kpc/h and km/s. Its
/// particles form sheets across x, and a wave moves each sheet as a whole.
struct CosmicSlab {
  static constexpr double kLength = 25'000;
  static constexpr double kWavenumber = 2 * std::numbers::pi / kLength;
  static constexpr double kStart = 0.25;  ///< The scale factor; a run ends at 1.

  struct Sheet {
    double displacement;
    double velocity;  ///< Peculiar.
    double energy;
  };

  int sheets;
  int across;

  static CosmicSlab of(const Context& context);
  static double mean_density();

  [[nodiscard]] std::string describe() const;

  /// Where a particle lies without a wave, counted from the middle of the box.
  [[nodiscard]] double home_of(std::size_t particle) const;

  [[nodiscard]] Gas initial_gas(const std::function<Sheet(double home)>& wave) const;
  [[nodiscard]] Settings settings(double gamma) const;

  /// The relative error that gravity may bring to a velocity.
  [[nodiscard]] Limit gravity_limit() const;

  /// (k σ)², with σ the kernel's standard deviation.
  [[nodiscard]] double smoothing() const;
};

}  // namespace parallax::suites::hydro
