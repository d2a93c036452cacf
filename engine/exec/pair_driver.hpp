#pragma once

#include "engine/exec/launch.hpp"
#include "engine/exec/source_list.hpp"

// PairDriver<Far, Near>::run(groups, task) sums a pair function over each group's sources. The
// sources come in two kinds, so that a cheap form of the function can serve most of them.
//
// The task is a kernel with the type Anchor, and the class templates Target and Sum, made of
// `Real`: a float on a device, and a vector of lanes on a CPU. It has:
//   int members(group)
//   Anchor walk(group, SourceList<Far>&, SourceList<Near>&)
//   Target<float> target(group, member, Anchor)
//   Gap pair.gap(Math, Target<Real>, Source), for either kind of source and maths policy
//   pair(Math, Target<Real>, Source, Gap, Sum<Real>&), likewise
//   store(group, member, Sum<float>)
//
// Every member meets the far sources and then the near ones, in list order, on every back end.
#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/pair_driver.hpp"
#else
#include "engine/exec/offload/pair_driver.hpp"
#endif
