#pragma once

#include "engine/exec/launch.hpp"
#include "engine/exec/neighbours.hpp"

// NeighbourDriver::run(groups, task) sums a pair function over the neighbours of each group's
// members. A walk lists candidates, which are culled before the costly pair function.
//
// The task is a kernel with the class templates Target, Source and Sum, all made of `Real`, which
// is a float on a device and a vector of lanes on a CPU. It has:
//   bool kMutual: whether a pair may also be within the source's radius alone
//   search.members(group), search.member(group, k) and search.radius(index)
//   search.walk<kMutual>(group, SourceList<Candidate>&)
//   Target<float> target(index) and Source<float> source(index)
//   pair(Target<Real>, Source<Real>, Separation<Real>, Sum<Real>&)
//   store(index, Sum<float>)
//
// Every member meets its neighbours in list order, itself among them. Outside exact mode, on a CPU
// it also meets those of the other lanes, so the pair function must add exactly nothing beyond its
// radius.
#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/neighbour_driver.hpp"
#else
#include "engine/exec/offload/neighbour_driver.hpp"
#endif
