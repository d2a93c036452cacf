#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/ic/recipe.hpp"

namespace parallax::ic {

/// The linear matter spectrum at z = 0, with k in h/Mpc and P in (Mpc/h)^3.
class LinearSpectrum {
 public:
  /// Throws InputError if a table does not cover `lowest_k` to `highest_k`.
  LinearSpectrum(const SpectrumSource& source, const CosmologicalParameters& cosmology,
                 double lowest_k, double highest_k);

  double operator()(double k) const { return scale_ * shape_(k); }

  /// Integrates only over the wave numbers that the source covers.
  [[nodiscard]] double sigma8() const;

  /// What a table was taken to be, before any rescaling.
  struct Table {
    std::string sha256;
    double redshift;
    double sigma8;
  };
  [[nodiscard]] const std::optional<Table>& table() const { return table_; }

 private:
  void use_table(const SpectrumSource& source, const CosmologicalParameters& cosmology);

  std::function<double(double)> shape_;
  std::optional<Table> table_;
  double scale_ = 1;
  double first_k_ = 1e-5;
  double last_k_ = 1e3;
};

}  // namespace parallax::ic
