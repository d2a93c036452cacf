#pragma once

#include <optional>

#include "base/cosmological_parameters.hpp"

namespace parallax {

/// The expansion history, without radiation, in engine units.
class Cosmology {
 public:
  explicit Cosmology(const CosmologicalParameters& parameters) : parameters_(parameters) {}

  [[nodiscard]] double hubble(double a) const;
  [[nodiscard]] double omega_m(double a) const;
  [[nodiscard]] double mean_density() const;  ///< Comoving, of all matter.
  [[nodiscard]] double age(double a) const;
  [[nodiscard]] double scale_factor_at(double age) const;
  [[nodiscard]] double growth(double a) const;       ///< D, with D -> a at early times.
  [[nodiscard]] double growth_rate(double a) const;  ///< f = d ln D / d ln a.

 private:
  CosmologicalParameters parameters_;
};

/// Relates the time line's variable (ln a, or time without expansion) to the equations of motion
/// dx/dt = u / a^2 and du/dt = g / a, where x and the acceleration g are comoving.
class Expansion {
 public:
  explicit Expansion(const std::optional<CosmologicalParameters>& parameters);

  [[nodiscard]] bool comoving() const { return cosmology_.has_value(); }
  [[nodiscard]] double to_line(double time) const;
  [[nodiscard]] double to_time(double line) const;
  [[nodiscard]] double scale_factor(double time) const { return comoving() ? time : 1; }

  /// d(line)/dt.
  [[nodiscard]] double line_rate(double time) const;

  /// The integrals of dt / a^2 and dt / a, from `line` over `span`.
  [[nodiscard]] double drift(double line, double span) const { return integral(line, span, 2); }
  [[nodiscard]] double kick(double line, double span) const { return integral(line, span, 1); }

 private:
  [[nodiscard]] double integral(double line, double span, int power) const;

  std::optional<Cosmology> cosmology_;
};

}  // namespace parallax
