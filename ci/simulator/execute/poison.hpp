// A value that comes from unwritten memory is poisoned, bit by bit. Poison may be copied, computed
// with and masked away. It is a fault only where it decides a branch or an address, or
// where it reaches the host.
#pragma once

#include "execute/warp.hpp"

namespace simulator {

u64 poisoned_bits(const Warp& warp, Operand operand, int lane);
void set_poisoned_bits(Warp& warp, Operand operand, int lane, u64 bits);

/// Gives the outputs their poison. Call it before the instruction overwrites its inputs.
void propagate_poison(Warp& warp, const Instruction& instruction);

[[noreturn]] void report_poison(const Warp& warp, const Instruction& instruction, u32 lanes,
                                std::string_view use);

/// The same as propagate_poison, but quick where the inputs are clean.
inline void track_poison(Warp& warp, const Instruction& instruction) {
  u32 poisoned = 0;
  for (const Operand input : instruction.in) poisoned |= warp.poison_of(input);
  if ((poisoned & warp.mask) != 0) return propagate_poison(warp, instruction);
  for (const Operand output : instruction.out) {
    if (!output) break;
    warp.poisoned_lanes[output.row()] &= ~warp.mask;
  }
}

}  // namespace simulator
