#pragma once

#include <algorithm>

#include "engine/exec/pending.hpp"
#include "engine/exec/team.hpp"

// A block for each group, since a block holds its registers until its last warp ends, and the work
// of groups varies widely. K::Room is its shared memory.
namespace parallax::exec {

template <class K>
struct EachGroup {
  static constexpr const char* kName = K::kName;
  static constexpr int kThreads = K::kThreads;
  Count groups;
  LocalIndex blocks;
  K kernel;

  using Shared = typename K::Room;

  PARALLAX_KERNEL void operator()(Index block, int thread, Shared& room) const {
    for (Index group = block; group < groups.get(); group += blocks) kernel(group, thread, room);
  }
};

/// Calls kernel(group, thread, K::Room&) with K::kThreads threads for each group.
template <Kernel K>
void launch_crews(Count groups, const K& kernel) {
  // If only the device knows their number, `most` counts their members. A block without a group
  // ends at once, and if there are too few, each takes several.
  constexpr Index kBlocksOfADevice = 4096, kFewMembers = 16;
  const Index blocks = groups.on_device.size() == 0
                           ? groups.most
                           : std::min(groups.most, kBlocksOfADevice + groups.most / kFewMembers);
  launch_blocks(blocks, EachGroup<K>{groups, static_cast<LocalIndex>(blocks), kernel});
}

template <class K>
struct OneWarp {
  static constexpr const char* kName = K::kName;
  static constexpr int kThreads = kWarpSize;
  using Room = typename K::Room;
  K kernel;

  PARALLAX_KERNEL void operator()(Index group, int /*thread*/, Room& room) const {
    kernel(group, room);
  }
};

/// Calls kernel(group, K::Room&) with a warp for each group.
template <Kernel K>
void launch_groups(Count groups, const K& kernel) {
  launch_crews(groups, OneWarp<K>{kernel});
}

}  // namespace parallax::exec
