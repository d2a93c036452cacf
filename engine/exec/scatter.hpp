#pragma once

#include <cstdint>

#include "engine/exec/launch.hpp"
#include "engine/exec/math.hpp"

// scatter(count, planes, kernel) adds integers to a periodic stack of planes, so the result does
// not depend on the order. Item i touches K::kReach planes from kernel.first_plane(i) on, and
// kernel(i, adder) calls adder.add(cell, value) in each plane for which adder.owns(plane) holds.
// adder.add_three(cells, values) serves neighbours; a fourth cell must exist, and be given zero.
#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/scatter.hpp"
#else
#include "engine/exec/offload/scatter.hpp"
#endif
