#pragma once

#include "engine/exec/launch.hpp"
#include "engine/exec/neighbours.hpp"

// NeighbourDriver::run(task) sums a pair function over the neighbours of each group's members. A
// walk lists candidates, which are culled before the costly pair function.
//
// The task is a kernel with the class templates Target, Source and Sum, all made of `Real`, which
// is a float on a device and a vector of lanes on a CPU. It has:
//   bool kMutual: whether a pair may also be within the source's radius alone
//   search, which is like sph::Search
//   Target<float> target(index) and Source<float> source(index)
//   pair(Target<Real>, Source<Real>, Separation<Real>, Sum<Real>&)
//   store(index, Sum<float>)
//
// After keep(search), and until forget(), all tasks must have that search, with unchanged radii. A
// driver may then use one set of lists for all. Otherwise a run may lack room for its lists, and
// store nothing: had_room() then makes room and returns false, and the caller runs it again.
//
// Every member meets its neighbours in list order, itself among them. Outside exact mode, on a CPU
// it also meets those of the other lanes, so the pair function must add exactly nothing beyond its
// radius.
#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/neighbour_driver.hpp"
#elif defined(PARALLAX_WARPS)
#include "engine/exec/warp/neighbour_driver.hpp"
#else
#include "engine/exec/offload/neighbour_driver.hpp"
#endif
