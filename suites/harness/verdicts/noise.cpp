#include "suites/harness/verdicts/noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "suites/harness/measures/projected_map.hpp"

namespace parallax::suites {
namespace {

/// A band of this factor to either side does not even fix an order of magnitude.
constexpr double kWidestFactor = 10;

Limit wider_of(double noise, std::size_t members, const Limit& least) {
  const std::string band =
      fmt::format("the prediction limit of {} runs that differ only by rounding", members);
  if (noise <= least.value && !least.basis.empty())
    return {least.value, fmt::format("{} It exceeds {}.", least.basis, band), total_difference()};
  return {
      noise,
      fmt::format("Measured noise: {}.{}", band,
                  least.basis.empty() ? "" : " It exceeds the limit without noise. " + least.basis),
      total_difference()};
}

}  // namespace

Limit distance_limit(const std::vector<double>& distances, double false_alarm, const Limit& least) {
  return wider_of(distances.empty() ? 0 : predicted_maximum(distances, false_alarm),
                  distances.size(), least);
}

Limit difference_limit(const std::vector<double>& values, double false_alarm, const Limit& least) {
  return wider_of(predicted_difference(values, false_alarm), values.size(), least);
}

void check_map(const std::string& name, const std::string& matter, const std::vector<double>& map,
               const std::vector<double>& reference,
               const std::vector<std::vector<double>>& members, double false_alarm,
               const Limit& least, SuiteResult& result) {
  std::vector<double> distances;
  for (const std::vector<double>& member : members) {
    // The reference may be one of the members.
    if (const double distance = map_difference(member, reference); distance != 0)
      distances.push_back(distance);
  }
  result.add_noise_check(
      name, fmt::format("Summed absolute difference of the projected {}, over that mass", matter),
      map_difference(map, reference), distance_limit(distances, false_alarm, least));
}

std::vector<std::vector<double>> of_each(const std::vector<Statistics>& members,
                                         const std::string& statistic) {
  std::vector<std::vector<double>> all(members.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = members[i].at(statistic);
  return all;
}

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

NoiseBand check_builds_in_band(const std::string& statistic, const std::string& subject,
                               const PerBuild<Statistics>& builds,
                               const std::vector<Statistics>& members, double false_alarm,
                               SuiteResult& result) {
  NoiseBand band = NoiseBand::of(members, statistic, false_alarm);
  BaselineValue& kept = result.baseline_values["ensemble." + statistic] = {
      band.centre, band.half_width,
      "Measured noise: the band of one more run, which is twice the limit for the difference of "
      "two such means."};
  for (double& value : kept.values) value = std::log(value);
  for (const Build build : kBuilds) {
    band.check(fmt::format("{}.band.{}", name_of(build), statistic), subject,
               builds[build].at(statistic), result);
  }
  return band;
}

}  // namespace parallax::suites
