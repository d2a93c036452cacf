#include "suites/harness/verdicts/few_steps.hpp"

#include <fmt/core.h>

#include "suites/harness/measures/particles.hpp"
#include "suites/harness/measures/step_differences.hpp"
#include "suites/harness/verdicts/noise.hpp"
#include "suites/harness/verdicts/rounding.hpp"

namespace parallax::suites {
namespace {

/// For the 99th percentile, and for the worst particle.
std::array<Limit, 2> fixed_limits(const std::string& quantity) {
  const Limit rounding{
      kRoundingOfForce,
      "Theory: single-precision rounding (1.2e-7) of about 300 pair forces, each up to 20 times "
      "the net force; or three roundings of the momentum, of which 1% is added to what it gains."};
  const Limit published{kPublishedInSmoothFlow,
                        "Published: 0.001% between the builds of OpenGadget3 in smooth flow."};
  const Limit other_bin{
      0.045,
      "Theory: rounding may choose a time bin in one build only. A step changes gas by up to the "
      "Courant factor C = 0.3, and its prediction errs by C² / 2."};
  return {quantity.starts_with("kick") ? rounding : published,
          quantity == "kick_dark" ? other_tree_node() : other_bin};
}

std::vector<double> typical_and_worst(const StepDifferences& found) {
  return {quantile(found.values, 0.99), largest_magnitude(found.values)};
}

/// `noise` gives each member's typical and worst difference, by quantity. It may be empty.
void judge_differences(const std::string& name, const std::vector<StepDifferences>& all,
                       const std::function<std::vector<Statistics>()>& noise, SuiteResult& result) {
  std::vector<Statistics> members;
  for (const StepDifferences& found : all) {
    const std::vector<double> values = typical_and_worst(found);
    for (const int worst : {0, 1}) {
      Limit limit = fixed_limits(found.name)[worst];
      // Noise can only widen a limit, so its runs are spared where they cannot change the verdict.
      if (noise && values[worst] > limit.value) {
        if (members.empty()) members = noise();
        std::vector<double> distances;
        for (const Statistics& member : members) {
          if (member.contains(found.name)) distances.push_back(member.at(found.name)[worst]);
        }
        limit = distance_limit(distances, kFalseAlarmOfFewSteps, limit);
      }
      result.add_noise_check(fmt::format("{}.{}{}", name, found.name, worst ? "_worst" : ""),
                             (worst ? "The builds' largest relative difference in "
                                    : "99th percentile of the builds' relative difference in ") +
                                 found.words,
                             values[worst], limit);
    }
    const std::vector<double> above{0.9,  0.7,  0.5,  0.3,  0.1,  0.03,
                                    0.01, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5};
    std::vector<double> below = above;
    for (double& share : below) share = 1 - share;
    const std::string path = name.substr(name.find('.') + 1);
    result.add_array(path + "/fraction_above", above);
    result.add_array(path + "/" + found.name, quantiles(found.values, below));
  }
}

}  // namespace

void check_few_steps(const std::string& name, const Runs& replay, std::uint32_t seed,
                     SuiteResult& result) {
  const std::filesystem::path& cpu_end = replay[Build::kCpu].snapshots.back();
  const io::ParticleSet start = read_in_id_order(replay.problem().ic), cpu = read_with_gas(cpu_end);
  const auto differences = [&](const RunOutput& run) {
    return step_differences(start, cpu, read_with_gas(run.snapshots.back()), true);
  };
  const Ensemble ensemble{replay.name("perturbed"), replay.problem(), cpu_end, seed,
                          [&](const RunOutput& member) {
                            Statistics statistics;
                            for (const StepDifferences& found : differences(member))
                              statistics[found.name] = typical_and_worst(found);
                            return statistics;
                          }};
  judge_differences(
      name, differences(replay[Build::kGpu]), [&] { return ensemble.observe(replay.runner()); },
      result);
}

void check_few_steps_from_checkpoint(const std::string& name, const Runs& runs, double end,
                                     SuiteResult& result) {
  Settings settings = runs.problem().settings;
  settings["time.end"] = end;
  PerBuild<io::ParticleSet> ends;
  for (const Build build : kBuilds) {
    const RunOutput run = runs.runner().resume(build, runs.name(name_of(build)) + "-restarted",
                                               runs[Build::kCpu], settings);
    ends[build] = read_with_gas(run.snapshots.back());
  }
  compare_few_steps(name, read_in_id_order(runs[Build::kCpu].snapshots.back()), ends, result);
}

void compare_few_steps(const std::string& name, const io::ParticleSet& start,
                       const PerBuild<io::ParticleSet>& ends, SuiteResult& result) {
  judge_differences(name, step_differences(start, ends.cpu, ends.gpu, false), {}, result);
}

}  // namespace parallax::suites
