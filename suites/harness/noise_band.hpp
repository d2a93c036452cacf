#pragma once

#include "suites/harness/ensemble.hpp"

namespace parallax::suites {

/// Where one more run of an ensemble puts a positive statistic, bin by bin, if its logarithm is
/// normal. The band is Student's prediction interval, with Bonferroni's allowance for the bins.
struct NoiseBand {
  std::vector<double> centre;      ///< The geometric mean.
  std::vector<double> half_width;  ///< In the natural logarithm.
  std::size_t members;
  double false_alarm;  ///< The chance that any bin of such a run is outside.

  static NoiseBand of(const std::vector<Statistics>& ensemble, const std::string& statistic,
                      double false_alarm);

  /// Its centre, for a baseline.
  [[nodiscard]] Landmark landmark() const;

  /// Adds a check on the bin that is worst beside its width. `subject` says what the values are.
  /// It is skipped if they lie in a band that spans a factor of ten to either side in every bin.
  void check(const std::string& name, const std::string& subject, const std::vector<double>& values,
             SuiteResult& result) const;
};

}  // namespace parallax::suites
