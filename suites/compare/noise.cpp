#include "suites/compare/noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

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
     {"mass", "the mass of each kind of baryon, of these and of all"}}};

/// Half go to the fields. A and B have a check for each statistic, and the map has one.
constexpr double kFalseAlarmsOfStatistic =
    kFalseAlarmsOfSuite / 2 / (2 * kComparedStatistics.size() + 1);

void judge_band(const std::string& check, const char* name, const char* words,
                const std::vector<double>& values, const std::vector<Statistics>& noise,
                double tolerance, SuiteResult& result) {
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
    result.add_check(check,
                     fmt::format("The greatest value of {}, which the noise has at zero", words),
                     largest_magnitude(values),
                     {std::ranges::max(noise.front().at(name)) * 2,
                      "Measured: twice the greatest of a run of the noise."});
    return;
  }
  NoiseBand band = NoiseBand::of(members, name, kFalseAlarmsOfStatistic);
  for (double& width : band.half_width) width = std::max(width, tolerance);
  band.check(check, words, judged, result);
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
    if (statistics->contains("map"))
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
    if (!a.contains(name) && !b.contains(name)) continue;
    judge_band(fmt::format("noise.{}", name), name, words, b.at(name), noise, tolerance, result);
    // Otherwise the noise is not A's, and distances from A say nothing.
    judge_band(fmt::format("reference.{}", name), name, words, a.at(name), noise, tolerance,
               result);
  }
  if (a.contains("map")) judge_map(a, b, noise, tolerance, result);
}

void judge_fields(const Differences& b, const std::vector<Differences>& noise, double tolerance,
                  const std::string& prefix, std::size_t moments, SuiteResult& result) {
  const double least = std::max(tolerance, std::numeric_limits<double>::epsilon());
  for (const FieldDifference& field : b.fields) {
    std::vector<double> distances;
    for (const Differences& run : noise) {
      const auto same = std::ranges::find(run.fields, field.name, &FieldDifference::name);
      if (same != run.fields.end()) distances.push_back(std::max(same->mean, least));
    }
    const double limit = predicted_maximum(
        distances, kFalseAlarmsOfSuite / 2 / static_cast<double>(moments * b.fields.size()));
    result.add_check(
        prefix + "noise." + field.name, "Mean error of B's particles beside A's", field.mean,
        {limit, fmt::format("Measured noise: the log-normal prediction limit of {} runs' errors "
                            "beside A, each taken as the tolerance if it is less.",
                            distances.size())});
  }
}

}  // namespace parallax::suites::compare
