#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "suites/harness/runner/build.hpp"
#include "suites/harness/runner/launch/job_script.hpp"

namespace parallax::suites {

struct Runner;

/// What some checks need, and not every code offers.
enum class Feature {
  kDeviceReport,     ///< A run says on which device it ran.
  kExactMode,        ///< Both builds can give the same bits.
  kRepeatability,    ///< A build gives the same bits on any number of threads.
  kStepLog,          ///< A run lists its steps.
  kEnergyLog,        ///< A run lists its potential energy.
  kCounters,         ///< A run counts the work, memory and messages of each rank.
  kForces,           ///< Snapshots can hold the accelerations in the course of a run.
  kFieldDivergence,  ///< Snapshots can hold the divergence of the magnetic field.
  kTools,            ///< Each build makes initial conditions and analyses snapshots.
  kEngineModels      ///< It has the engine's models of conduction and subgrid physics.
};

/// A simulation code with a CPU and a GPU build. Cases ask what it supports, never which it is.
class Code {
 public:
  struct Traits {
    std::string fingerprint{};                     ///< Changes with all but the runner's programs.
    std::optional<double> gamma{}, tube_aspect{};  ///< Values that are compiled in, if any.
    std::optional<std::set<std::string>> physics{};  ///< If every run must have just these.
  };

  virtual ~Code() = default;

  [[nodiscard]] virtual bool supports(Feature feature) const = 0;
  [[nodiscard]] virtual Traits traits() const { return {}; }

  /// Runs a configuration, and leaves snapshots and a run.json in the runner's folder NAME.
  virtual void run(const Runner& runner, Build build, const std::string& name,
                   const std::filesystem::path& config) const = 0;

  /// What a job does in place of the engine's `step`, which writes into the folder `run`.
  [[nodiscard]] virtual std::vector<JobStep> job_steps(const JobStep& step,
                                                       const Layout& /*layout*/,
                                                       const std::string& /*run*/) const {
    return {step};
  }
};

/// Parallax's own engine, whose builds are the runner's programs.
const Code& engine_code();

}  // namespace parallax::suites
