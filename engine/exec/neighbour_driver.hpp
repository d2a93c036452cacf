#pragma once

#include "engine/exec/launch.hpp"
#include "engine/exec/neighbours.hpp"

// NeighbourDriver::run(task) sums a pair function over the neighbours of each group's members. A
// walk lists candidates, which are culled before the costly pair function.
//
// The task is a kernel with the class templates Target, Source and Sum, all made of `Real`, which
// is a float on a device and a vector of lanes on a CPU. It has:
//   bool kMutual: whether a pair may also be within the source's radius alone
//   search, which is like sph::Search, with its `points` and `specialise` for a CPU
//   Target<float> target(index) and Source<float> source(index)
//   View<const Source<float>> samples, where source(index) has over 32 bytes, to prefetch them
//   pair(Target<Real>, Source<Real>, Separation<Real>, Sum<Real>&)
//   store(index, Sum<float>)
//   Real& maximum(Sum<Real>&), if one field is a maximum and not a sum
//
// Every member meets its neighbours, itself among them, and in exact mode does so in list order.
// Otherwise a CPU forms several sums and joins them. A member may then also meet others, so the
// pair function must add exactly nothing beyond its radius.
//
// A CPU and warps store their lists. A driver without `kKeepsLists` ignores these calls:
//   run_ahead(task, wider)  is a run on the lists of a wider search of the same groups, which
//                           outlast other runs.
//   had_room()              must follow every run on lists that are not kept. If it is false, the
//                           run has stored nothing, there is room now, and the caller repeats it.
//   keep_as_listed()        keeps the lists that were made ahead.
//   keep(search, stale)     keeps them after renewing those of the flagged groups. Without flags,
//                           it makes all anew.
//   forget()                ends the time in which all runs use the kept lists, and so must have
//                           their search.
#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/neighbour_driver.hpp"
#elif defined(PARALLAX_WARPS)
#include "engine/exec/warp/neighbour_driver.hpp"
#else
#include "engine/exec/offload/neighbour_driver.hpp"
#endif
