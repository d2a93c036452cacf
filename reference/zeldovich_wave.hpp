#pragma once

namespace parallax::reference {

/// One plane wave at one epoch. Until sheets of matter cross, the Zel'dovich (1970) approximation
/// is exact: x = q - (A / k) sin(k q), where A grows as D(a) and reaches 1 at the crossing.
class ZeldovichWave {
 public:
  /// The wave at scale factor `a`, if its A is `final_contrast` at a = 1. Throws after crossing.
  ZeldovichWave(double omega_m, double wavelength, double final_contrast, double a);

  /// The comoving displacement of the sheet that started at `q`.
  [[nodiscard]] double displacement(double q) const;

  /// That sheet's peculiar velocity, divided by H_0.
  [[nodiscard]] double velocity(double q) const;

 private:
  double wavenumber_;
  double contrast_;
  double velocity_per_displacement_;
};

}  // namespace parallax::reference
