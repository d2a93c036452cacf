#pragma once

#include "base/archive.hpp"
#include "engine/app/problem.hpp"
#include "engine/integrator/time_line.hpp"

namespace parallax::run {

/// Saves all that `resolve` took from the IC, and how far the time line is committed.
void save_problem(Archive& archive, Problem problem, const TimeLine& time_line);

/// Joins the saved problem with a new configuration. Throws InputError for a change of physics, or
/// for an end or output time that falls within the steps under way.
Problem restore_problem(Archive& archive, RunConfig config);

}  // namespace parallax::run
