#include "execute/races.hpp"

#include <fmt/format.h>

#include "execute/warp.hpp"

namespace simulator {

void RaceDetector::start_block(std::size_t shared_bytes) {
  // The accesses of earlier blocks need no clearing, since they lie before this barrier.
  pass_block_barrier();
  cell_shift_ = 2;
  cells_.resize(shared_bytes / 4 + 1);
}

void RaceDetector::pass_warp_barrier(Warp& warp, u32 lanes) {
  ++clock_;
  if (lanes == kAllLanes) return warp.synchronised.fill(clock_);
  for_each_lane(lanes, [&](int lane) { warp.synchronised[lane] = clock_; });
}

void RaceDetector::refine(u32 bytes) {
  for (; bytes >> cell_shift_ == 0; --cell_shift_) {
    cells_.resize(2 * cells_.size());
    for (std::size_t i = cells_.size() - 1; i > 0; --i) cells_[i] = cells_[i / 2];
  }
}

inline void RaceDetector::check(const Warp& warp, const Instruction& instruction, u32 lanes,
                                const Visit& earlier, const char* what) const {
  if (earlier.time < block_barrier_ || (earlier.synchronising && instruction.synchronising)) return;
  const int lane = first_lane(lanes);
  const bool same_warp = earlier.warp == warp.position.warp;
  if (same_warp &&
      (earlier.time < warp.synchronised[lane] || (earlier.lanes | lanes) == 1U << lane))
    return;
  fault(warp, instruction, lane,
        fmt::format("race in shared memory: no barrier since another {} {} there with \"{}\"",
                    same_warp ? "lane" : "warp", what,
                    warp.launch->kernel.statements[earlier.statement]));
}

void RaceDetector::read(const Warp& warp, const Instruction& instruction, u32 lanes, u32 offset,
                        u32 bytes) {
  if (bytes >> cell_shift_ == 0) refine(bytes);
  const auto me = static_cast<u16>(warp.position.warp);
  const u64 synchronised = warp.synchronised[first_lane(lanes)];
  for (u32 i = offset >> cell_shift_; i < (offset + bytes) >> cell_shift_; ++i) {
    check(warp, instruction, lanes, cells_[i].write, "wrote");
    Visit& reads = cells_[i].reads;
    if (reads.time < block_barrier_ || (reads.warp == me && reads.time < synchronised)) {
      reads = {clock_, lanes, instruction.statement, me, instruction.synchronising};
    } else {
      reads.time = clock_;
      reads.lanes |= lanes;
      reads.synchronising &= instruction.synchronising;
      if (reads.warp != me) reads.warp = kSeveralWarps;
    }
  }
}

void RaceDetector::write(const Warp& warp, const Instruction& instruction, int lane, u32 offset,
                         u32 bytes) {
  if (bytes >> cell_shift_ == 0) refine(bytes);
  for (u32 i = offset >> cell_shift_; i < (offset + bytes) >> cell_shift_; ++i) {
    check(warp, instruction, 1U << lane, cells_[i].write, "wrote");
    check(warp, instruction, 1U << lane, cells_[i].reads, "read");
    cells_[i].write = {clock_, 1U << lane, instruction.statement,
                       static_cast<u16>(warp.position.warp), instruction.synchronising};
  }
}

}  // namespace simulator
