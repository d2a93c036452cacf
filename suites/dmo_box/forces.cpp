#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "suites/analysis/force_errors.hpp"
#include "suites/analysis/particles.hpp"
#include "suites/analysis/statistics.hpp"
#include "suites/dmo_box/checks.hpp"

namespace parallax::suites::dmo_box {
namespace {

struct EpochLimits {
  const char* name;
  double time;
  double median;
  double percentile_99;
};

constexpr EpochLimits kEarly{"z63", kStartTime, 0.0025, 0.015};
constexpr EpochLimits kLate{"z0", 1, 0.0006, 0.009};

constexpr const char* kSolverBasis =
    "The accuracy required of the default settings. Measured noise: it lies over 4 standard "
    "deviations above the mean of 13 seeds of the smoke box.";

/// Keeps the errors that given fractions of the particles exceed, down to one in a thousand.
void add_distribution(const std::string& path, const std::vector<double>& errors,
                      SuiteResult& result) {
  constexpr int kPoints = 121;
  std::vector<double> above(kPoints);
  std::vector<double> below(kPoints);
  for (int i = 0; i < kPoints; ++i) {
    above[i] = 0.98 * std::pow(1e-3, i / (kPoints - 1.0));
    below[i] = 1 - above[i];
  }
  result.add_array("forces/fraction_above", above);
  result.add_array(path, quantiles(errors, below));
}

void judge_against_ewald(const std::vector<double>& errors, const EpochLimits& epoch, Build build,
                         SuiteResult& result) {
  const auto add = [&](const char* key, const char* words, double fraction, double limit) {
    result.add_check(fmt::format("{}.force_{}_{}", name_of(build), key, epoch.name),
                     fmt::format("{} of the relative force error of {} particles against an Ewald "
                                 "sum, at z = {:g}",
                                 words, errors.size(), 1 / epoch.time - 1),
                     quantile(errors, fraction), {limit, kSolverBasis, idle_error(1)});
  };
  add("median", "Median", 0.5, epoch.median);
  add("p99", "99th percentile", 0.99, epoch.percentile_99);
  add_distribution(fmt::format("forces/{}/{}", epoch.name, name_of(build)), errors, result);
}

void judge_between_builds(const std::vector<double>& differences, const EpochLimits& epoch,
                          SuiteResult& result) {
  const std::string what = fmt::format(
      "relative difference of the forces on the same particles, at z = {:g}", 1 / epoch.time - 1);
  result.add_check(fmt::format("gpu_vs_cpu.force_median_{}", epoch.name), "Median " + what,
                   quantile(differences, 0.5),
                   {4e-5,
                    "Theory: single-precision rounding (1.2e-7) of about 300 pair forces, each up "
                    "to 20 times the net force, added at random.",
                    total_difference()});
  result.add_check(fmt::format("gpu_vs_cpu.force_worst_{}", epoch.name), "Largest " + what,
                   largest_magnitude(differences),
                   {0.018,
                    "Theory: rounding may open a tree node in one build only, and a node's "
                    "quadrupole is at most 3 times the opening tolerance of 0.6%.",
                    total_difference()});
  add_distribution(fmt::format("forces/{}/gpu_vs_cpu", epoch.name), differences, result);
}

}  // namespace

void check_forces(const Box& box, const Engines& engines, Epoch epoch,
                  const std::filesystem::path& particles, SuiteResult& result) {
  const EpochLimits& limits = epoch == Epoch::kEarly ? kEarly : kLate;
  Settings settings = box.run_until(limits.time);
  settings["time.start"] = limits.time;
  settings["output.extra_fields"] = std::vector<std::string>{"Acceleration"};

  // The truth comes from the input, so that it owes nothing to either build.
  const ForceSample exact =
      sample_exact_forces(read_in_id_order(particles), box.softening, box.force_targets, box.seed);
  PerBuild<std::optional<io::ParticleArrays>> evaluated;
  for (const Build build : kBuilds) {
    result.attempt(fmt::format("{}.force_{}", name_of(build), limits.name), [&] {
      const RunOutput run = engines.run(
          build, fmt::format("{}-forces-{}", name_of(build), limits.name), particles, settings);
      evaluated[build] = read_in_id_order(run.snapshots.back()).particles;
      judge_against_ewald(force_errors(*evaluated[build], exact), limits, build, result);
    });
  }
  if (evaluated.cpu && evaluated.gpu) {
    judge_between_builds(force_differences(*evaluated.gpu, *evaluated.cpu), limits, result);
  }
}

}  // namespace parallax::suites::dmo_box
