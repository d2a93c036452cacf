#pragma once

#include "suites/harness/case.hpp"

namespace parallax::suites {

/// Calls an experiment's own measures, for the case `name`.
void apply_measures(const std::string& name, const Experiment& experiment, SuiteResult& result);

/// Runs the cases of a suite that `options` names, or its default cases if it names none of them.
/// Each gets its own measures, and then the checks of its device, a few steps, repeatability and
/// exact mode. Those are named as in gpu.sedov.host_fallback.
///
/// The suite's main case also runs in exact mode from start to end, and is timed if its measures
/// judge its GPU run. Its checks stand for the suite, and are named as in gpu.host_fallback.
void run_suite(const Suite& suite, const SuiteOptions& options, const Runner& runner,
               SuiteResult& result);

}  // namespace parallax::suites
