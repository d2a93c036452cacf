#pragma once

#include "engine/ic/zoom.hpp"

namespace parallax::run {

/// Runs the parent box of a resolved zoom recipe, and traces its halo back to the lattice. Every
/// rank gets the result. Throws InputError if there is no such halo.
ic::TracedHalo trace_halo(const ic::Recipe& recipe);

}  // namespace parallax::run
