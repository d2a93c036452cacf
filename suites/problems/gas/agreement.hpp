#pragma once

#include "suites/problems/gas/problem.hpp"

namespace parallax::suites::gas {

/// Whether a particle of the evolved gas lies at a shock or another discontinuity.
using JumpFinder = std::function<bool(const Gas& gas, std::size_t particle)>;

/// Compares densities with those of a CPU run, particle by particle.
class Agreement {
 public:
  /// `output` is the number of the snapshot. Without `at_jump`, all of the flow is smooth.
  Agreement(Runs runs, std::uint32_t seed, JumpFinder at_jump = {}, std::size_t output = 0)
      : runs_(std::move(runs)), seed_(seed), at_jump_(std::move(at_jump)), output_(output) {}

  /// Adds the checks NAME.density_smooth and NAME.density_jumps, where there are such particles.
  /// `subject` says in words which runs are compared.
  void check(const std::string& name, const std::string& subject, const RunOutput& other,
             SuiteResult& result);

 private:
  using ByRegion = std::array<std::vector<double>, 2>;  // Smooth flow, then jumps.

  [[nodiscard]] ByRegion differences(const Gas& cpu, const std::vector<double>& density) const;
  [[nodiscard]] ByRegion measure_noise(const Gas& cpu) const;

  Runs runs_;
  std::uint32_t seed_;
  JumpFinder at_jump_;
  std::size_t output_;
  std::optional<ByRegion> noise_;  ///< The largest difference of each perturbed run.
};

/// That comparison between the builds, as gpu_vs_cpu.NAME.density_smooth and density_jumps.
Measure densities_agree(const Context& context, const std::string& name, JumpFinder at_jump = {},
                        std::size_t output = 0);

}  // namespace parallax::suites::gas
