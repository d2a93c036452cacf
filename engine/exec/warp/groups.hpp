#pragma once

#include <algorithm>

#include "engine/exec/pending.hpp"
#include "engine/exec/team.hpp"

namespace parallax::exec {

template <class K>
struct EachGroup {
  static constexpr const char* kName = K::kName;
  // A block holds its registers until its last warp ends, and the work of groups varies widely.
  static constexpr int kThreads = kWarpSize;
  Count groups;
  LocalIndex warps, parts;
  K kernel;

  using Shared = typename K::Room;

  PARALLAX_KERNEL void operator()(Index block, int /*thread*/, Shared& room) const {
    for (Index group = block; group < groups.get() * parts; group += warps) kernel(group, room);
  }
};

/// Calls kernel(group, K::Room&) with a warp for each group. The room is shared memory. With
/// several `parts`, the kernel gets parts * group + part instead.
template <Kernel K>
void launch_groups(Count groups, const K& kernel, int parts = 1) {
  // If only the device knows their number, `most` counts their members. A warp without a group ends
  // at once, and if there are too few, each takes several.
  constexpr Index kWarpsOfADevice = 4096, kFewMembers = 16;
  const Index warps = groups.on_device.size() == 0
                          ? groups.most
                          : std::min(groups.most, kWarpsOfADevice + groups.most / kFewMembers);
  launch_blocks(warps * parts,
                EachGroup<K>{groups, static_cast<LocalIndex>(warps * parts), parts, kernel});
}

}  // namespace parallax::exec
