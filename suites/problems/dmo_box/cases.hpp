#pragma once

#include <climits>

#include "suites/harness/case.hpp"
#include "suites/problems/dmo_box/box.hpp"

// The cases of dmo-box, each on a given box.
namespace parallax::suites::dmo_box {

/// The box's initial conditions, as one build makes them.
std::filesystem::path initial_conditions(const Box& box, Build build, Context& context);

/// From the CPU build's initial conditions to z = 0, with a snapshot at each of kOutputTimes.
Runs evolution_of(const Box& box, Context& context);

Experiment initial_spectrum(const Box& box, Context& context);
Experiment linear_growth(const Box& box, Context& context);
Experiment plane_wave(const Box& box, Context& context);
Experiment forces(const Box& box, Context& context);
Experiment evolved_box(const Box& box, Context& context);

/// A larger lattice would add cost and no insight to problems that stay smooth.
inline constexpr int kLargestSmoothSide = 128;

/// Declares one of those cases, on the suite's box or a part of it with at most `largest_side`.
Case case_of(const char* name, Experiment (*setup)(const Box&, Context&), int place,
             int largest_side = INT_MAX);

}  // namespace parallax::suites::dmo_box
