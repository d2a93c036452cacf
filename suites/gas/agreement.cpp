#include "suites/gas/agreement.hpp"

#include <fmt/core.h>

#include "suites/analysis/statistics.hpp"

namespace parallax::suites::gas {
namespace {

struct Region {
  const char* name;
  const char* words;
  double published;  // Between the builds of OpenGadget3, in section 3.2 of its GPU paper.
};

constexpr std::array<Region, 2> kRegions{
    {{"smooth", "in smooth flow", 1e-5}, {"jumps", "at jumps", 1e-4}}};

/// No suite has more comparisons of densities than this.
constexpr double kFalseAlarm = kFalseAlarmsOfSuite / 30;

}  // namespace

Agreement::Agreement(const Bench& bench, Experiment& experiment, JumpFinder at_jump)
    : bench_(bench), experiment_(experiment), at_jump_(std::move(at_jump)) {}

Agreement::ByRegion Agreement::differences(const std::vector<double>& density) const {
  const std::vector<double> all = relative_differences(density, cpu_->density);
  ByRegion split;
  for (std::size_t i = 0; i < all.size(); ++i) split[at_jump_(*cpu_, i) ? 1 : 0].push_back(all[i]);
  return split;
}

Agreement::ByRegion Agreement::measure_noise() const {
  ByRegion noise;
  for (const Statistics& member : experiment_.perturbed_densities(bench_.seed)) {
    const ByRegion found = differences(member.at("density"));
    for (std::size_t region = 0; region < kRegions.size(); ++region) {
      noise[region].push_back(largest_magnitude(found[region]));
    }
  }
  return noise;
}

Limit Agreement::limit_for(std::size_t region, double difference) {
  const double published = kRegions[region].published;
  const std::string figure = fmt::format("{:g}% between the builds of OpenGadget3 {}",
                                         100 * published, kRegions[region].words);
  // The noise can only widen the limit, so its runs are spared where they cannot change a verdict.
  if (!(difference > published)) return {published, fmt::format("Published: {}.", figure)};
  if (!noise_) noise_ = measure_noise();
  const double noise = predicted_maximum((*noise_)[region], kFalseAlarm);
  const std::string band = fmt::format(
      "the prediction limit of {} CPU runs whose ICs differ at rounding level", kEnsembleMembers);
  if (noise <= published) {
    return {published, fmt::format("Published: {}. It exceeds {}.", figure, band)};
  }
  return {noise, fmt::format("Measured noise: {}. It exceeds the published {}.", band, figure)};
}

void Agreement::check(const std::string& name, const std::string& subject,
                      const std::function<std::vector<double>()>& density) {
  bench_.result.attempt(name, [&] {
    if (!cpu_) cpu_ = experiment_.outcome(Build::kCpu);
    const ByRegion found = differences(density());
    for (std::size_t region = 0; region < kRegions.size(); ++region) {
      if (found[region].empty()) continue;
      const double worst = largest_magnitude(found[region]);
      bench_.result.add_check(
          fmt::format("{}.density_{}", name, kRegions[region].name),
          fmt::format("Largest relative difference of a particle's density {}, between {}",
                      kRegions[region].words, subject),
          worst, limit_for(region, worst).against(total_difference()));
    }
  });
}

void Agreement::check_builds(const std::string& problem) {
  check("gpu_vs_cpu." + problem, "the builds",
        [&] { return experiment_.outcome(Build::kGpu).density; });
}

}  // namespace parallax::suites::gas
