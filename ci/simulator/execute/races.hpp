#pragma once

#include <vector>

#include "execute/kernel.hpp"

namespace simulator {

/// Finds two accesses to a block's shared memory, one of them a write, that come from different
/// threads with no barrier between them.
class RaceDetector {
 public:
  void start_block(std::size_t shared_bytes);
  void pass_block_barrier() { block_barrier_ = ++clock_; }
  void pass_warp_barrier(Warp& warp, u32 lanes);

  void read(const Warp& warp, const Instruction& instruction, u32 lanes, u32 offset, u32 bytes);
  void write(const Warp& warp, const Instruction& instruction, int lane, u32 offset, u32 bytes);

 private:
  static constexpr u16 kSeveralWarps = 0xffff;

  struct Visit {
    u64 time = 0;
    u32 lanes = 0;
    u32 statement = 0;
    u16 warp = 0;
    bool synchronising = false;
  };
  struct Cell {
    Visit write, reads;
  };

  void refine(u32 bytes);
  void check(const Warp& warp, const Instruction& instruction, u32 lanes, const Visit& earlier,
             const char* what) const;

  std::vector<Cell> cells_;
  int cell_shift_ = 2;  ///< A cell is as large as the smallest access so far, and a word at most.
  u64 clock_ = 0, block_barrier_ = 0;
};

}  // namespace simulator
