#include "suites/problems/scaling/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "suites/harness/measures/energy.hpp"
#include "suites/harness/measures/statistics.hpp"

namespace parallax::suites::scaling {
namespace {

constexpr const char* kForceBasis =
    "The accuracy required of the default settings at z = 63, their worst epoch, as in dmo-box.";

const std::map<std::string, Limit>& default_limits() {
  static const std::map<std::string, Limit> limits{
      {"force_median", {0.0025, kForceBasis}},
      {"force_p99", {0.015, kForceBasis}},
      {"energy",
       {0.005,
        "Theory: the leapfrog error of the tightest orbit at the default step, as in dmo-box. "
        "In an early box the error of the mesh's potential takes its place."}}};
  return limits;
}

Check limited(const std::string& name, const char* description, double value,
              const StatedLimits& stated) {
  return {name, description, value,
          stated.contains(name)
              ? Limit{stated.at(name), "Stated by the user for this configuration."}
              : default_limits().at(name),
          ""};
}

bool have_same_sample(const Digest& a, const Digest& b) {
  return std::ranges::equal(a.sample, b.sample, {}, &SampledParticle::id, &SampledParticle::id);
}

/// Empty, so that a check fails, if the samples are of different particles.
std::vector<double> errors_of_forces(const Digest& found, const Digest& truth) {
  std::vector<double> errors;
  if (!have_same_sample(found, truth)) return errors;
  for (std::size_t i = 0; i < truth.sample.size(); ++i) {
    const std::array<double, 3>& exact = truth.sample[i].acceleration;
    errors.push_back(separation(found.sample[i].acceleration, exact) / separation(exact, {}));
  }
  return errors;
}

/// A run that does nothing keeps its particles and its energy. Storing a velocity in single
/// precision changes it by less than this asks.
std::string objection_to_idle_run(const RunDigest& run) {
  const bool idle = std::ranges::equal(
      run.first.sample, run.last.sample, [](const SampledParticle& a, const SampledParticle& b) {
        return separation(a.velocity, b.velocity) <= 0x1p-22 * separation(a.velocity, {});
      });
  return idle ? "no particle of the sample has changed its velocity" : "";
}

void add_force_checks(const RunDigest& run, const RunDigest& truth, const StatedLimits& limits,
                      std::vector<Check>& checks) {
  const std::vector<double> errors = errors_of_forces(run.first, truth.first);
  for (Check check :
       {limited("force_median",
                "Median relative error of a sample's first forces, against exact sums",
                quantile(errors, 0.5), limits),
        limited("force_p99", "99th percentile of that error", quantile(errors, 0.99), limits)}) {
    check.limit.signal = idle_error(1);
    check.skipped = truth.no_truth;
    if (!check.skipped.empty()) check.value = std::nan("");
    checks.push_back(check);
  }
}

}  // namespace

void check_stated_limits(const StatedLimits& limits) {
  for (const auto& [name, value] : limits) {
    if (!default_limits().contains(name)) {
      throw InputError("--limit takes force_median, force_p99 or energy, not '{}'", name);
    }
    if (!(value > 0 && std::isfinite(value))) {
      throw InputError("--limit {} must be positive and finite, not {}", name, value);
    }
  }
}

std::vector<Check> check_accuracy(const Evidence& point, const RunDigest& truth,
                                  const StatedLimits& limits) {
  const RunDigest& first = point.repeats.at(0);
  const auto count_runs = [&](const auto& is_wrong) {
    return static_cast<double>(std::ranges::count_if(point.repeats, is_wrong));
  };
  std::vector<Check> checks{{"particles",
                             "Runs that did not end with the very particles that they were given",
                             count_runs([&](const RunDigest& run) {
                               return run.last.particles != truth.first.particles ||
                                      run.last.ids != truth.first.ids;
                             }),
                             {0, "Exact: no exchange between ranks may lose or copy a particle."},
                             objection_to_idle_run(first)}};

  // A code that lacks these features has its accuracy judged by dmo-box.
  const RunOutput& output = point.first;
  if (output.supports(Feature::kForces)) add_force_checks(first, truth, limits, checks);
  if (output.supports(Feature::kEnergyLog)) {
    const bool expands = nlohmann::json::parse(output.record).at("config").contains("cosmology");
    checks.push_back(
        limited("energy",
                "Largest imbalance of energy, after Layzer and Irvine if the box "
                "expands, over the largest sum of kinetic, thermal and magnetic energy",
                largest_magnitude(energy_imbalance(output.energy, expands)), limits));
    checks.back().error = objection_to_idle_run(first);
  }
  if (output.supports(Feature::kRepeatability) && point.repeats.size() > 1) {
    checks.push_back(
        {"repeats",
         "Repeats whose last positions or velocities differ in any bit from the first run's",
         count_runs([&](const RunDigest& run) { return run.last.state != first.last.state; }),
         {0, "Exact: one build on one number of ranks always gives the same bits."},
         ""});
  }
  return checks;
}

Check check_trajectories(const RunDigest& point, const RunDigest& other) {
  std::vector<double> differences;
  if (have_same_sample(point.last, other.last) && have_same_sample(other.first, other.last)) {
    for (std::size_t i = 0; i < other.last.sample.size(); ++i) {
      const std::array<double, 3>& expected = other.last.sample[i].velocity;
      differences.push_back(separation(point.last.sample[i].velocity, expected) /
                            separation(expected, other.first.sample[i].velocity));
    }
  }
  return {"trajectories",
          "Median difference of the sample's last velocities from those of the box's first sound "
          "point, over their change in the run",
          quantile(differences, 0.5),
          {2 * default_limits().at("force_median").value,
           "Theory: each of two runs may be off by the limit of the median force error, and the "
           "run is too short for chaos to reach the median particle."},
          ""};
}

}  // namespace parallax::suites::scaling
