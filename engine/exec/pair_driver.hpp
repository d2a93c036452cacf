#pragma once

#include "engine/exec/launch.hpp"
#include "engine/exec/source_list.hpp"

// PairDriver<Far, Near>::run(groups, task) sums a pair function over each group's sources. The
// sources come in two kinds, so that a cheap form of the function can serve most of them.
//
// The task is a kernel with the types Anchor, Target and Sum (the last two made of floats), and:
//   int members(group)
//   Anchor walk(group, SourceList<Far>&, SourceList<Near>&)
//   Target target(group, member, Anchor)
//   pair(Math, Target, Far, Sum&) and pair(Math, Target, Near, Sum&), for either maths policy
//   store(group, member, Sum)
//
// Every member meets the far sources and then the near ones, in list order, on every back end.
#if defined(PARALLAX_BACKEND_HOST)
#include "engine/exec/host/pair_driver.hpp"
#else
#include "engine/exec/offload/pair_driver.hpp"
#endif
