// The interpreter's inner loop, with divergence and reconvergence.
#include "execute/warp.hpp"

#include <algorithm>
#include <ranges>

#include "execute/poison.hpp"
#include "stop.hpp"

namespace simulator {
namespace {

// A warp yields before one in this many stores, so others can run between its load and its store.
constexpr u32 kStoresPerTurn = 4;
constexpr u32 kLongestTurn = 16384;
// After this many polls in a row, a warp runs its other lanes, which the pollers may be awaiting.
constexpr u32 kPollsPerPath = 1024;

u32 guarded_lanes(const Warp& warp, const Instruction& instruction) {
  if (!instruction.guard) return warp.mask;
  if (const u32 lanes = warp.tainted ? warp.poison_of(instruction.guard) & warp.mask : 0)
    report_poison(warp, instruction, lanes, "a branch");
  return warp.mask & (warp.predicate(instruction.guard) ^ (instruction.guard_negated ? ~0U : 0U));
}

void execute(Warp& warp, const Instruction& instruction) {
  const u32 active = warp.mask, lanes = guarded_lanes(warp, instruction);
  if (lanes == 0) return;
  warp.set_mask(lanes);
  if (warp.tainted) track_poison(warp, instruction);
  if (instruction.float_mode != 0) _mm_setcsr(_MM_MASK_MASK | instruction.float_mode);
  instruction.run(warp, instruction);
  if (instruction.float_mode != 0) _mm_setcsr(_MM_MASK_MASK);
  warp.set_mask(active);
}

/// Parts the top path at a branch. The lanes that fall through go first.
void diverge(Warp& warp, const Instruction& branch, u32 next, u32 taken) {
  Path& top = warp.paths.back();
  const u32 others = top.lanes & ~taken;
  u32 join = branch.join;
  if (join == Instruction::kNowhere || join == top.join) {
    join = top.join;
    warp.paths.pop_back();
  } else {
    top.pc = join;
  }
  const auto target = static_cast<u32>(branch.offset);
  if (target != join) warp.paths.push_back({target, taken, join});
  if (next != join) warp.paths.push_back({next, others, join});
}

void remove_lanes(Warp& warp, u32 lanes) {
  for (Path& path : warp.paths) path.lanes &= ~lanes;
  std::erase_if(warp.paths, [](const Path& path) { return path.lanes == 0; });
}

/// Moves other lanes that can run to the top, even if they were waiting to reconverge.
bool switch_path(Warp& warp) {
  u32 above = warp.paths.back().lanes;
  for (Path& path : warp.paths | std::views::reverse | std::views::drop(1)) {
    const u32 free = path.lanes & ~above;
    above |= path.lanes;
    if (free == 0 || path.parked) continue;
    const Path runner{path.pc, free, path.join};
    path.lanes &= ~free;
    remove_lanes(warp, 0);
    warp.paths.push_back(runner);
    return true;
  }
  return false;
}

/// Makes one path at `pc` of `lanes`, which will join the innermost path that holds them all.
void merge(Warp& warp, u32 pc, u32 lanes) {
  u32 join = Instruction::kNowhere;
  for (Path& path : warp.paths) {
    if ((path.lanes & lanes) == lanes) {
      join = path.pc;
    } else {
      path.lanes &= ~lanes;
    }
  }
  remove_lanes(warp, 0);
  warp.paths.push_back({pc, lanes, join});
}

u32 members_of(const Warp& warp, const Instruction& instruction) {
  if (instruction.flow == Flow::kBlockBarrier) return warp.live;
  const u32* masks = warp.read<u32>(instruction.members());
  const Row guarded =
      instruction.guard ? expand(guarded_lanes(warp, instruction)) : warp.mask_words;
  u32 members = 0, strangers = 0;
#pragma omp simd reduction(| : members, strangers)
  for (int lane = 0; lane < kLanes; ++lane) {
    members |= masks[lane] & guarded.words[lane];
    strangers |= ~masks[lane] & guarded.words[lane] & (1U << lane);
  }
  if (strangers != 0)
    fault(warp, instruction, first_lane(strangers), "a lane is not in its own member mask");
  return members & warp.live;
}

/// Parks the top path at a synchronising instruction until the other `members` get there.
void gather(Warp& warp, const Instruction& instruction, u32 members) {
  const Path top = warp.paths.back();
  const Instruction* code = warp.launch->kernel.code.data();
  u32 here = top.lanes, at_warp_barriers = 0;
  warp.paths.back().parked = true;
  for (const Path& path : warp.paths) {
    if (path.parked && path.pc == top.pc) here |= path.lanes;
    if (path.parked && code[path.pc].flow == Flow::kWarpBarrier) at_warp_barriers |= path.lanes;
  }
  if (here != top.lanes) return merge(warp, top.pc, here);
  if ((members & ~at_warp_barriers) == 0) {
    // Lanes may meet at different bar.warp.sync instructions.
    warp.block->races.pass_warp_barrier(warp, members);
    for (Path& path : warp.paths) {
      if (!path.parked || (path.lanes & members) == 0) continue;
      path = {path.pc + 1, path.lanes, path.join};
      ++warp.work->warp_instructions;
      warp.work->thread_instructions += std::popcount(path.lanes);
    }
  } else if (!switch_path(warp)) {
    fault(warp, instruction, first_lane(top.lanes),
          fmt::format("deadlock: lanes {:#010x} never get here", members & ~top.lanes));
  }
}

/// Runs the top path until the stack of paths changes. Returns false if the warp gives way.
bool run_path(Warp& warp, u64 end_of_turn) {
  Launch& launch = *warp.launch;
  const Instruction* const code = launch.kernel.code.data();
  Path& path = warp.paths.back();
  path.parked = false;
  warp.set_mask(path.lanes);
  const Instruction* at = code + path.pc;
  u32 booked = at->ordinal;
  // Counts the instructions before `end`, and goes on at `next`.
  const auto book = [&](const Instruction* end, const Instruction* next) {
    const u64 count = end->ordinal - booked;
    warp.instructions += count;
    warp.work->warp_instructions += count;
    warp.work->thread_instructions += count * std::popcount(path.lanes);
    booked = next->ordinal;
    path.pc = next - code;
  };
  const auto join = [&] {
    book(at, at);
    warp.paths.pop_back();
    return true;
  };

  while (true) {
    for (; at->flow == Flow::kPlain; ++at) {
      if (warp.tainted) track_poison(warp, *at);
      at->run(warp, *at);
    }
    const Instruction& instruction = *at++;
    switch (instruction.flow) {
      case Flow::kLabel:
        if (&instruction - code == path.join) return join();
        break;
      case Flow::kBranch: {
        const u32 taken = guarded_lanes(warp, instruction);
        // The way out of a loop may be a join without a label.
        if (taken == 0 && at - code == path.join) return join();
        if (taken == 0) break;
        book(at, code + instruction.offset);
        if (taken != path.lanes) {
          diverge(warp, instruction, at - code, taken);
          return true;
        }
        if (warp.instructions >= end_of_turn) return false;
        at = code + instruction.offset;
        break;
      }
      case Flow::kExit: {
        const u32 leaving = guarded_lanes(warp, instruction);
        if (leaving == 0) break;
        book(at, at);
        warp.live &= ~leaving;
        remove_lanes(warp, leaving);
        return true;
      }
      case Flow::kPhase:
        book(at, at);
        warp.work = &launch.phases[instruction.offset];
        break;
      case Flow::kStore:
        if (launch.random() % kStoresPerTurn == 0) {
          book(&instruction, &instruction);
          return false;
        }
        execute(warp, instruction);
        break;
      case Flow::kPoll:
        ++launch.idle_polls;
        execute(warp, instruction);
        if (++warp.polls % kPollsPerPath != 0 && launch.random() % 2 == 0) break;
        book(at, at);
        if (warp.polls % kPollsPerPath == 0) switch_path(warp);
        return false;
      case Flow::kCollective:
      case Flow::kWarpBarrier:
      case Flow::kBlockBarrier:
        if (guarded_lanes(warp, instruction) == 0) break;
        if (const u32 members = members_of(warp, instruction); (members & ~path.lanes) != 0) {
          book(&instruction, &instruction);
          gather(warp, instruction, members);
          return true;
        }
        execute(warp, instruction);
        if (instruction.flow != Flow::kBlockBarrier) break;
        book(at, at);
        return false;
      default:
        execute(warp, instruction);
    }
  }
}

}  // namespace

void run_warp(Warp& warp) {
  const u64 end_of_turn = warp.instructions + warp.launch->random() % kLongestTurn;
  while (!warp.paths.empty()) {
    if (!run_path(warp, end_of_turn)) return;
  }
  warp.state = Warp::State::kDone;
}

void fault(const Warp& warp, const Instruction& instruction, int lane, std::string_view what) {
  const Kernel& kernel = warp.launch->kernel;
  stop("{}\n  at \"{}\"\n  in thread {} of block {} of {:.400}", what,
       kernel.statements[instruction.statement], warp.position.warp * kLanes + lane,
       warp.position.block, kernel.name);
}

}  // namespace simulator
