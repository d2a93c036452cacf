#include "suites/problems/gas/agreement.hpp"

#include <fmt/core.h>

#include "suites/harness/verdicts/noise.hpp"
#include "suites/harness/verdicts/rounding.hpp"

namespace parallax::suites::gas {
namespace {

struct Region {
  const char* name;
  const char* words;
  double published;  // Between the builds of OpenGadget3, in section 3.2 of its GPU paper.
};

constexpr std::array<Region, 2> kRegions{
    {{"smooth", "in smooth flow", kPublishedInSmoothFlow}, {"jumps", "at jumps", 1e-4}}};

/// No suite has more comparisons of densities than this.
constexpr double kFalseAlarmOfDensities = false_alarm_share(30);

}  // namespace

Agreement::ByRegion Agreement::differences(const Gas& cpu,
                                           const std::vector<double>& density) const {
  const std::vector<double> all = relative_differences(density, cpu.density);
  ByRegion split;
  for (std::size_t i = 0; i < all.size(); ++i)
    split[at_jump_ && at_jump_(cpu, i) ? 1 : 0].push_back(all[i]);
  return split;
}

Agreement::ByRegion Agreement::measure_noise(const Gas& cpu) const {
  Problem problem = runs_.problem();
  if (const auto times = problem.settings.find("output.times"); times != problem.settings.end()) {
    auto& outputs = std::get<std::vector<double>>(times->second);
    outputs.resize(output_ + 1);
    problem.settings["time.end"] = outputs.back();
  }
  const Ensemble ensemble{
      runs_.name("perturbed"), problem, runs_[Build::kCpu].snapshots.at(output_), seed_,
      [&](const RunOutput& member) {
        return Statistics{{"density", outcome_of(runs_, member, output_).density}};
      }};
  ByRegion noise;
  for (const Statistics& member : ensemble.observe(runs_.runner())) {
    const ByRegion found = differences(cpu, member.at("density"));
    for (std::size_t region = 0; region < kRegions.size(); ++region)
      noise[region].push_back(largest_magnitude(found[region]));
  }
  return noise;
}

void Agreement::check(const std::string& name, const std::string& subject, const RunOutput& other,
                      SuiteResult& result) {
  const Gas cpu = outcome_of(runs_, Build::kCpu, output_);
  const ByRegion found = differences(cpu, outcome_of(runs_, other, output_).density);
  for (std::size_t region = 0; region < kRegions.size(); ++region) {
    if (found[region].empty()) continue;
    const auto& [key, words, published] = kRegions[region];
    const double worst = largest_magnitude(found[region]);
    Limit limit{published,
                fmt::format("Published: {:g}% between the builds of OpenGadget3 {}.",
                            100 * published, words),
                total_difference()};
    // Noise can only widen the limit, so its runs are spared where they cannot change the verdict.
    if (worst > published) {
      if (!noise_) noise_ = measure_noise(cpu);
      limit = distance_limit((*noise_)[region], kFalseAlarmOfDensities, limit);
    }
    result.add_check(
        fmt::format("{}.density_{}", name, key),
        fmt::format("Largest relative difference of a particle's density {}, between {}", words,
                    subject),
        worst, limit);
  }
}

Measure densities_agree(const Context& context, const std::string& name, JumpFinder at_jump,
                        std::size_t output) {
  return {.agreement = [name, output, seed = context.options.seed, at_jump = std::move(at_jump)](
                           const Runs& runs, SuiteResult& result) {
    Agreement(runs, seed, at_jump, output)
        .check("gpu_vs_cpu." + name, "the builds", runs[Build::kGpu], result);
  }};
}

}  // namespace parallax::suites::gas
