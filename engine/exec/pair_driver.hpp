#pragma once

#include "engine/exec/launch.hpp"
#include "engine/exec/source_list.hpp"

// PairDriver<Far, Near>::run(groups, task) sums a pair function over each group's sources. The
// sources come in two kinds, so that a cheap form of the function can serve most of them.
//
// The task is a kernel with the types Anchor and Room, and the class templates Target and Sum, made
// of `Real`: a float on a device, and a vector of lanes on a CPU. It has:
//   int members(group)
//   int kCrew: how many warps should share the sums of a group, while groups are few
//   Anchor anchor(Team, group), all that the walk and the targets need to know of the group
//   walk(Anchor, lists), which appends to lists.far and lists.near
//   Target<float> target(group, member, Anchor)
//   pair.gap(Math, Target<Real>, Source), for either kind of source and maths policy
//   pair(Math, Target<Real>, Source, that gap, Sum<Real>&), likewise
//   store(group, member, Sum<float> far, Sum<float> near, number of sources)
//
// For a CPU it may also have sift(Target<WideFloats>, Anchor, lists, empty lists), which returns
// either the lists or, in the empty ones, those of their sources that these members need.
//
// If the `Team` of the lists is a warp, they also have a `room` of the task's type, and each lane
// appends to each at most once between two calls of lists.commit().
//
// In exact mode every member meets the sources of each kind in list order, on every back end.
// Otherwise a member may have several sums, which are added field by field.
#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/pair_driver.hpp"
#elif defined(PARALLAX_WARPS)
#include "engine/exec/warp/pair_driver.hpp"
#else
#include "engine/exec/offload/pair_driver.hpp"
#endif
