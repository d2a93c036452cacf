#include "suites/harness/noise_band.hpp"

#include <fmt/core.h>

#include <cmath>

#include "suites/analysis/statistics.hpp"

namespace parallax::suites {

NoiseBand NoiseBand::of(const std::vector<Statistics>& ensemble, const std::string& statistic,
                        double false_alarm) {
  NoiseBand band{{}, {}, ensemble.size(), false_alarm};
  const std::size_t bins = ensemble.at(0).at(statistic).size();
  for (std::size_t bin = 0; bin < bins; ++bin) {
    std::vector<double> logs;
    logs.reserve(ensemble.size());
    for (const Statistics& member : ensemble)
      logs.push_back(std::log(member.at(statistic).at(bin)));
    band.centre.push_back(std::exp(mean(logs)));
    band.half_width.push_back(predicted_deviation(logs, false_alarm / bins));
  }
  return band;
}

Landmark NoiseBand::landmark() const {
  Landmark mark{centre, half_width,
                "Measured noise: the band of one more run, which is twice the limit for the "
                "difference of two such means."};
  for (double& value : mark.values) value = std::log(value);
  return mark;
}

void NoiseBand::check(const std::string& name, const std::string& subject,
                      const std::vector<double>& values, SuiteResult& result) const {
  std::vector<double> deviations = relative_differences(values, centre);
  for (double& deviation : deviations) deviation = std::abs(std::log1p(deviation));
  const std::size_t worst = worst_beside_limit(deviations, half_width);
  result.add_check(
      name,
      fmt::format("Logarithmic distance of {} from the ensemble's mean, in the worst of {} bins "
                  "(number {})",
                  subject, values.size(), worst + 1),
      deviations.at(worst),
      {half_width.at(worst),
       fmt::format(
           "Measured noise: the prediction band of {} CPU runs whose ICs differ at rounding "
           "level, for {:.2g}% of false alarms in all bins together.",
           members, 100 * false_alarm)});
}

}  // namespace parallax::suites
