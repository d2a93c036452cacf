#pragma once

#include "suites/harness/suite_result.hpp"
#include "suites/launch/engines.hpp"

// A small problem with a known answer for each subgrid model. Both builds run each.
namespace parallax::suites::galaxy {

void judge_cooling(const Engines& engines, SuiteResult& result);
void judge_multiphase(const Engines& engines, SuiteResult& result);
void judge_sheets(const Engines& engines, SuiteResult& result);
void judge_population(const Engines& engines, SuiteResult& result);
void judge_accretion(const Engines& engines, SuiteResult& result);

}  // namespace parallax::suites::galaxy
