// The state of a launch, of its blocks and of their warps.
#pragma once

#include <immintrin.h>

#include <bit>
#include <random>
#include <string_view>
#include <vector>

#include "execute/counts.hpp"
#include "execute/kernel.hpp"
#include "execute/memory.hpp"
#include "execute/races.hpp"

namespace simulator {

struct Shape {
  std::array<u32, 3> grid{1, 1, 1}, block{1, 1, 1};
  u32 dynamic_shared_bytes = 0;

  u64 blocks() const { return u64{grid[0]} * grid[1] * grid[2]; }
  u64 threads() const { return u64{block[0]} * block[1] * block[2]; }
};

struct Position {
  const Shape* shape = nullptr;
  u64 block = 0;
  u32 warp = 0;
};

struct Launch {
  const Kernel& kernel;
  const Memory& memory;
  Shape shape;
  std::minstd_rand& random;
  bool counts_sectors;
  std::vector<u8> parameters, parameters_written;
  std::vector<Work> phases;
  u64 idle_polls = 0;  ///< Since a warp last changed memory or ended.
};

/// Lanes that are at one place in the code, and wait for others when they reach `join`.
struct Path {
  u32 pc = 0, lanes = 0, join = Instruction::kNowhere;
  bool parked = false;  ///< At a synchronising instruction that lacks some of its members.
};

struct Block;

struct Warp {
  enum class State { kReady, kAtBarrier, kDone };

  /// The lanes that the present instruction acts on, as bits and as a word for each.
  Row mask_words{};
  u32 mask = 0;
  bool tainted = false;               ///< Whether any register may hold poison.
  std::array<const Row*, 2> files{};  ///< Registers and constants.

  Launch* launch = nullptr;
  Block* block = nullptr;
  Position position;
  State state = State::kDone;
  u32 live = 0;
  std::vector<Path> paths;  ///< A stack. An entry waits for those of its lanes that are above it.
  const Instruction* barrier = nullptr;
  Work* work = nullptr;
  u64 instructions = 0;
  u32 polls = 0;

  std::vector<Row> registers;
  std::vector<u32> poisoned_lanes;  ///< For each row.
  std::vector<Row> poisoned_bits;   ///< Valid only in a row's `poisoned_lanes`.
  const Instruction* last_unwritten_load = nullptr;
  std::vector<u8> local, local_written;
  std::array<u64, kLanes> synchronised{};  ///< The time of each lane's last bar.warp.sync.

  template <class T>
  const T* read(Operand operand) const {
    return reinterpret_cast<const T*>(
        reinterpret_cast<const u8*>(files[operand.bits & Operand::kConstant]) +
        (operand.bits & ~Operand::kFlags));
  }
  template <class T>
  T* write(Operand operand) {
    return reinterpret_cast<T*>(reinterpret_cast<u8*>(registers.data()) +
                                (operand.bits & ~Operand::kFlags));
  }
  u32 predicate(Operand operand) const { return *read<u32>(operand); }
  void set_predicate(Operand operand, u32 lanes) {
    u32& old = *write<u32>(operand);
    old = (old & ~mask) | (lanes & mask);
  }
  u32 poison_of(Operand operand) const {
    return operand.is_constant() ? 0 : poisoned_lanes[operand.row()];
  }
  void set_mask(u32 lanes);
};

struct Block {
  std::vector<Warp> warps;
  int live_warps = 0;
  std::vector<u8> shared, shared_written;
  RaceDetector races;
};

/// Spreads a mask of lanes into words of all ones or all zeros.
inline Row expand(u32 lanes) {
  Row row;
  const __m256i all = _mm256_set1_epi32(static_cast<s32>(lanes));
  for (int part = 0; part < 4; ++part) {
    const __m256i bits =
        _mm256_slli_epi32(_mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128), 8 * part);
    _mm256_store_si256(reinterpret_cast<__m256i*>(&row) + part,
                       _mm256_cmpeq_epi32(_mm256_and_si256(all, bits), bits));
  }
  return row;
}

/// The lanes whose word has its top bit set.
inline u32 compress(const Row& row) {
  u32 lanes = 0;
  for (int part = 0; part < 4; ++part) {
    const __m256 words = _mm256_load_ps(reinterpret_cast<const float*>(&row) + 8 * part);
    lanes |= static_cast<u32>(_mm256_movemask_ps(words)) << (8 * part);
  }
  return lanes;
}

inline void Warp::set_mask(u32 lanes) {
  if (lanes == mask) return;
  mask = lanes;
  mask_words = expand(lanes);
}

inline int first_lane(u32 lanes) { return std::countr_zero(lanes); }
inline bool has_lane(u32 lanes, int lane) { return (lanes >> lane & 1) != 0; }

template <class F>
[[gnu::always_inline]] inline void for_each_lane(u32 lanes, F visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

/// Runs a warp until it ends, reaches a barrier or gives way to others.
void run_warp(Warp& warp);

/// Stops the program, and names the kernel, the instruction and the thread.
[[noreturn]] void fault(const Warp& warp, const Instruction& instruction, int lane,
                        std::string_view what);

}  // namespace simulator
