#pragma once

#include <filesystem>

#include "suites/harness/suite_result.hpp"
#include "suites/launch/engines.hpp"

// Parts of a suite that do not depend on its physics.
namespace parallax::suites {

/// An engine run, short of the build that makes it.
struct Problem {
  std::filesystem::path ic;
  Settings settings;
};

/// For a balance in a run's `energy` log: how far the kinetic energy has ranged, over its largest.
Signal kinetic_range(const Table& energy);

/// Fails a GPU build that ran its kernels as plain host code.
void check_device(const RunOutput& gpu_run, SuiteResult& result);

/// Takes the devices away from the GPU build, which must then refuse `problem` or say that it ran
/// on the host. Otherwise its word for the device in other runs is worth nothing.
void check_device_guard(Engines engines, const Problem& problem, SuiteResult& result);

/// Runs `problem` on two numbers of threads, and demands the same bits.
void check_repeatability(const Engines& engines, Build build, const Problem& problem,
                         SuiteResult& result);

/// If the checks so far have earned a speedup, reruns `problem` on both builds in turn until each
/// has been timed `repeats` times.
void repeat_for_speedup(const Engines& engines, const Problem& problem, int repeats,
                        SuiteResult& result);

}  // namespace parallax::suites
