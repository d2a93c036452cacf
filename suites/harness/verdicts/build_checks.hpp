#pragma once

#include "suites/harness/runner/runs.hpp"
#include "suites/harness/verdicts/suite_result.hpp"

// The checks that do not depend on a case's physics. Each adds one check with the given name.
namespace parallax::suites {

/// Judges the Layzer-Irvine balance of a run with expansion, and returns its relative imbalances.
std::vector<double> check_cosmic_energy(const std::string& name, const RunOutput& run,
                                        const Limit& limit, SuiteResult& result);

/// Fails a GPU build that ran its kernels as plain host code.
void check_device(const std::string& name, const Hardware& gpu_run, SuiteResult& result);

/// Takes the devices away from the GPU build, which must then refuse to run or say that it ran on
/// the host. Otherwise the device that it reports in other runs cannot be trusted.
void check_device_guard(const std::string& name, const Runs& runs, SuiteResult& result);

/// Repeats one build's run on another number of threads, and demands the same bits.
void check_repeatability(const std::string& name, const Runs& runs, Build build,
                         SuiteResult& result);

/// Runs a problem on both builds in exact mode, and demands the same bits in every field of every
/// snapshot and in the logs. Returns those runs, which `pattern` names.
Runs check_exact_mode(const std::string& name, const Runner& runner, const std::string& pattern,
                      Problem problem, SuiteResult& result);

/// If the checks so far have earned a speedup, repeats the runs on both builds in turn until each
/// has been timed `repeats` times.
void repeat_for_speedup(const Runs& runs, int repeats, SuiteResult& result);

}  // namespace parallax::suites
