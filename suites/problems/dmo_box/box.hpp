#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "suites/harness/measures/power_spectrum.hpp"
#include "suites/problems/wmap7.hpp"

namespace parallax::suites::dmo_box {

inline constexpr double kStartRedshift = 63;
inline constexpr double kStartTime = 1 / (1 + kStartRedshift);
inline constexpr std::array kOutputTimes{0.1, 0.25, 0.5, 1.0};

/// A periodic cube of particles that start on a lattice. Lengths are in kpc/h.
struct Box {
  int side;  ///< Particles along an edge.
  double length;
  double softening;
  std::size_t force_targets;  ///< Particles whose force is compared with an Ewald sum.
  std::uint32_t seed = 1;

  [[nodiscard]] std::uint64_t particles() const;
  [[nodiscard]] double spacing() const { return length / side; }
  [[nodiscard]] double particle_mass() const;

  /// Cells along an edge of the mesh on which spectra are measured.
  [[nodiscard]] int spectrum_mesh() const;

  /// A box of the same resolution with at most `largest_side` particles along an edge.
  [[nodiscard]] Box at_most(int largest_side) const;

  /// 2LPT initial conditions whose modes have random phases and fixed amplitudes.
  [[nodiscard]] Settings recipe(double redshift, double sigma8) const;

  /// A run up to the scale factor `end`, with the engine's defaults wherever it has one.
  [[nodiscard]] Settings run_until(double end) const;

  /// Linear theory at the scale factor `a`, in the shells of a measured spectrum.
  [[nodiscard]] PowerSpectrum linear_spectrum(double a) const;
};

/// Throws InputError for an unknown size.
Box box_of_size(const std::string& size);

}  // namespace parallax::suites::dmo_box
