#include "suites/compare/noise.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "suites/analysis/projected_map.hpp"
#include "suites/analysis/statistics.hpp"
#include "suites/harness/noise_band.hpp"

namespace parallax::suites::compare {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 7> kComparedStatistics{
    {{"power", "the power spectrum"},
     {"halos", "the mass in the largest halos"},
     {"halo_profile", "the mean enclosed mass of the ten largest halos"},
     {"speed", "the rms speed"},
     {"gas_mass", "the mass of gas"},
     {"gas_energy", "the internal energy of gas"},
     {"mass", "the mass of the baryons and of all"}}};

/// The map has a check too.
constexpr double kFalseAlarmsOfStatistic = kFalseAlarmsOfSuite / (kComparedStatistics.size() + 1);

void judge_band(const char* name, const char* words, const std::vector<double>& values,
                const std::vector<Statistics>& noise, double tolerance, SuiteResult& result) {
  // A logarithmic band has no place for a bin that is empty in some run.
  std::vector<Statistics> members(noise.size());
  std::vector<double> bins, judged;
  for (std::size_t bin = 0; bin < values.size(); ++bin) {
    if (std::ranges::any_of(noise,
                            [&](const Statistics& run) { return run.at(name).at(bin) <= 0; }))
      continue;
    for (std::size_t run = 0; run < noise.size(); ++run)
      members[run][name].push_back(noise[run].at(name)[bin]);
    bins.push_back(static_cast<double>(bin));
    judged.push_back(values[bin]);
  }
  if (judged.empty()) {
    result.add_check(fmt::format("noise.{}", name),
                     fmt::format("The greatest value of {}, which the noise has at zero", words),
                     largest_magnitude(values),
                     {std::ranges::max(noise.front().at(name)) * 2,
                      "Measured: twice the greatest of a run of the noise."});
    return;
  }
  NoiseBand band = NoiseBand::of(members, name, kFalseAlarmsOfStatistic);
  for (double& width : band.half_width) width = std::max(width, tolerance);
  band.check(fmt::format("noise.{}", name), words, judged, result);
  const std::string path = fmt::format("statistics/{}/", name);
  result.add_array(path + "bins", bins);
  result.add_array(path + "centre", band.centre);
  result.add_array(path + "half_width", band.half_width);
}

void judge_map(const Statistics& a, const Statistics& b, const std::vector<Statistics>& noise,
               double tolerance, SuiteResult& result) {
  std::vector<double> distances;
  for (const Statistics& run : noise) {
    // A may be one of them.
    if (const double distance = map_difference(run.at("map"), a.at("map")); distance != 0)
      distances.push_back(distance);
  }
  const double limit =
      distances.empty() ? 0 : predicted_maximum(distances, kFalseAlarmsOfStatistic);
  result.add_check(
      "noise.map", "Summed absolute difference of the projected mass from A's, over that mass",
      map_difference(b.at("map"), a.at("map")),
      {std::max(limit, tolerance),
       fmt::format("Measured noise: the log-normal prediction limit of {} runs' distances from A.",
                   distances.size())});
}

}  // namespace

void judge_statistics(const Statistics& a, const Statistics& b,
                      const std::vector<Statistics>& noise, double tolerance, SuiteResult& result) {
  for (const auto& [side, statistics] : {std::pair("a", &a), std::pair("b", &b)}) {
    result.add_array(fmt::format("compared_maps/{}", side), statistics->at("map"),
                     static_cast<std::size_t>(statistics->at("map_columns").at(0)));
    for (const auto& [name, words] : kComparedStatistics) {
      if (statistics->contains(name))
        result.add_array(fmt::format("statistics/{}/{}", name, side), statistics->at(name));
    }
  }
  if (a.contains("power_k")) result.add_array("statistics/power/x", a.at("power_k"));
  if (noise.empty()) return;
  for (const auto& [name, words] : kComparedStatistics) {
    if (a.contains(name) || b.contains(name))
      judge_band(name, words, b.at(name), noise, tolerance, result);
  }
  judge_map(a, b, noise, tolerance, result);
}

}  // namespace parallax::suites::compare
