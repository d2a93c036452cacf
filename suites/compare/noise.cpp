#include "suites/compare/noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "suites/analysis/projected_map.hpp"
#include "suites/analysis/statistics.hpp"
#include "suites/harness/noise_band.hpp"
#include "suites/harness/not_applicable.hpp"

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

/// Rare events, such as a star's birth or a particle's ejection, may be absent from all the noise.
/// Whatever their Poisson rate, the chance of none in eight runs and more than this many in a ninth
/// is below 1e-5.
constexpr double kUnseenEvents = 4;

/// One early choice, as of a time bin, can send a few runs in a hundred down a branch of their own,
/// which the noise may lack. Among 200 runs of a zoom, none was 1.8 times as far as is usual.
constexpr double kUnseenBranch = 2;

/// A bin with fewer particles has no normal scatter.
constexpr double kFewestInBin = 16;

/// Half go to the fields. A and B have a check for each statistic, and the map has one.
constexpr double kFalseAlarmsOfStatistic =
    kFalseAlarmsOfSuite / 2 / (2 * kComparedStatistics.size() + 1);

/// The fewest particles that any run has in a bin, or zero if the statistic is zero there.
double particles_in(const std::vector<Statistics>& noise, const std::string& name,
                    std::size_t bin) {
  double fewest = HUGE_VAL;
  for (const Statistics& run : noise) {
    if (run.at(name).at(bin) <= 0) return 0;
    if (const auto counts = run.find(name + "_count"); counts != run.end())
      fewest = std::min(fewest, counts->second.at(bin));
  }
  return fewest;
}

void judge_band(const std::string& check, const char* name, const char* words,
                const std::vector<double>& values, const std::vector<Statistics>& noise,
                double tolerance, SuiteResult& result) {
  std::vector<Statistics> members(noise.size());
  std::vector<double> bins, judged, grains;
  for (std::size_t bin = 0; bin < values.size(); ++bin) {
    const double particles = particles_in(noise, name, bin);
    if (particles < kFewestInBin) continue;
    for (std::size_t run = 0; run < noise.size(); ++run)
      members[run][name].push_back(noise[run].at(name)[bin]);
    bins.push_back(static_cast<double>(bin));
    judged.push_back(values[bin]);
    grains.push_back(kUnseenEvents / particles);
  }
  if (judged.empty()) {
    double greatest = 0;
    for (const Statistics& run : noise)
      greatest = std::max(greatest, largest_magnitude(run.at(name)));
    result.add_check(
        check,
        fmt::format("The greatest value of {}, which has too few particles for a band", words),
        largest_magnitude(values), {2 * greatest, "Measured: twice the greatest in the noise."});
    return;
  }
  NoiseBand band = NoiseBand::of(members, name, kFalseAlarmsOfStatistic);
  for (std::size_t k = 0; k < grains.size(); ++k)
    band.half_width[k] = std::max(band.half_width[k], tolerance) - std::log1p(-grains[k]);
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
      if (same != run.fields.end() && same->compared > 0)
        distances.push_back(std::max(same->mean, least));
    }
    const std::string name = prefix + "noise." + field.name;
    result.attempt(name, [&] {
      const auto particles = static_cast<double>(field.compared);
      const double usual = predicted_maximum(
          distances, kFalseAlarmsOfSuite / 2 / static_cast<double>(moments * b.fields.size()));
      if (particles <= kUnseenEvents || distances.size() + 1 < kFewestNoiseRuns ||
          std::isinf(usual))
        throw NotApplicable("too few particles or runs of the noise have this field");
      result.add_check(
          name, "Mean error of B's particles beside A's", field.mean,
          {std::max(usual, kUnseenBranch * quantile(distances, 0.5)) +
               kUnseenEvents * field.largest() / particles,
           fmt::format("Measured noise: the log-normal prediction limit of {} runs' errors beside "
                       "A, each taken as the tolerance if it is less. It is at least {} times "
                       "their median, plus {} times the share of the worst particle.",
                       distances.size(), kUnseenBranch, kUnseenEvents)});
    });
  }
}

}  // namespace parallax::suites::compare
