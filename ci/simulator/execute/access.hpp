#pragma once

#include "execute/warp.hpp"

namespace simulator {

/// Those lanes of a load or a store that fall into one region.
struct Access {
  Row offsets;  ///< From `data`. Other lanes repeat the first one's, so all are safe to read.
  u8* data;
  u8* written;
  u32 lanes;
  u32 shared_offset;  ///< Where `data` starts in the block's shared memory.
  Space space;
  bool uniform;  ///< Whether all lanes have one address.
};

/// Takes the first of `lanes` and all that share its region. Checks bounds and alignment, and
/// counts the sectors.
void locate(Warp& warp, const Instruction& instruction, u32 lanes, u32 bytes, Access& access);

template <class F>
[[gnu::always_inline]] inline void for_each_region(Warp& warp, const Instruction& instruction,
                                                   u32 bytes, F visit) {
  Access access;
  for (u32 lanes = warp.mask; lanes != 0; lanes &= ~access.lanes) {
    locate(warp, instruction, lanes, bytes, access);
    visit(access);
  }
}

}  // namespace simulator
