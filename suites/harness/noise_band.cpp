#include "suites/harness/noise_band.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "suites/analysis/statistics.hpp"

namespace parallax::suites {
namespace {

/// A band of this factor to either side does not even fix an order of magnitude.
constexpr double kWidestFactor = 10;

}  // namespace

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
  std::size_t worst = worst_beside_limit(deviations, half_width);
  const Signal gross{std::log(kWidestFactor), fmt::format("a factor of {:g}", kWidestFactor)};
  // A bin that is too wide can still fail, but the check passes only on the others.
  std::vector<std::size_t> narrow;
  for (std::size_t bin = 0; bin < half_width.size(); ++bin) {
    if (half_width[bin] < gross.size) narrow.push_back(bin);
  }
  const std::size_t wide = half_width.size() - narrow.size();
  if (deviations.at(worst) <= half_width.at(worst) && !narrow.empty()) {
    worst = std::ranges::max(narrow, {}, [&](std::size_t bin) {
      return deviations[bin] == 0 ? 0 : deviations[bin] / half_width[bin];
    });
  }
  result.add_noise_check(
      name,
      fmt::format("Logarithmic distance of {} from the ensemble's mean, in the worst of {} bins "
                  "(number {}){}",
                  subject, values.size(), worst + 1,
                  wide == 0 ? "" : fmt::format("; in {} the band is too wide to count", wide)),
      deviations.at(worst),
      {half_width.at(worst),
       fmt::format(
           "Measured noise: the prediction band of {} CPU runs whose ICs differ at rounding "
           "level, for {:.2g}% of false alarms in all bins together.",
           members, 100 * false_alarm),
       gross});
}

}  // namespace parallax::suites
