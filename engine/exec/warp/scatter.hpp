#pragma once

#include <cstdint>

#include "engine/exec/launch.hpp"
#include "engine/exec/math.hpp"
#include "engine/exec/strips.hpp"
#include "engine/exec/view.hpp"

// A block gathers its additions in shared memory, and then makes each cell's sum in global memory
// once, with neighbouring threads on neighbouring cells. Its tile is a hash table of short runs of
// cells, so it need not know where the items lie: they may have drifted apart, or wrap around.
namespace parallax::exec::warp {

// exec::atomic hides from nvcc which memory a cell is in, and so would get generic instructions.
PARALLAX_KERNEL std::uint32_t fetch_add(std::uint32_t& cell, std::uint32_t value) {
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  return atomicAdd(&cell, value);
#else
  return __atomic_fetch_add(&cell, value, __ATOMIC_RELAXED);
#endif
}

/// Stores `value` in a cell that is zero, and returns what was there.
PARALLAX_KERNEL std::uint32_t claim(std::uint32_t& cell, std::uint32_t value) {
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  return atomicCAS(&cell, 0, value);
#else
  std::uint32_t found = 0;
  __atomic_compare_exchange_n(&cell, &found, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return found;
#endif
}

struct ScatterTile {
  static constexpr int kSlotBits = 10, kSlots = 1 << kSlotBits;
  /// A run is one sector of memory. Its slot has two cells more, for a triple that starts in it.
  static constexpr int kRun = 8, kSlotCells = kRun + 2;

  struct alignas(16) Table {
    std::uint32_t keys[kSlots];  ///< The number of the run, plus one; zero in a free slot.
    std::uint32_t sums[kSlots * kSlotCells];
    std::uint32_t used;
  } table;
  std::uint16_t used_slots[kSlots];
};

struct TileAdder {
  static constexpr int kProbes = 2;
  ScatterTile& tile;
  const std::uint32_t* origin;

  [[nodiscard]] PARALLAX_KERNEL static bool owns(int /*plane*/) { return true; }

  /// What finds no slot goes straight to global memory.
  PARALLAX_KERNEL void add_three(std::uint32_t* cells, QuadInts values) const {
    const auto cell = static_cast<std::uint64_t>(cells - origin);
    const auto key = static_cast<std::uint32_t>(cell / ScatterTile::kRun) + 1;
    std::uint32_t hash = key, slot = 0;
    bool found = false;
    PARALLAX_UNROLL
    for (int probe = 0; probe < kProbes; ++probe) {
      if (found) continue;
      hash *= 0x9E3779B1U;
      slot = hash >> (32 - ScatterTile::kSlotBits);
      const std::uint32_t holder = claim(tile.table.keys[slot], key);
      found = holder == 0 || holder == key;
    }
    if (found) {
      const auto within = static_cast<std::uint32_t>(cell % ScatterTile::kRun);
      add_each(tile.table.sums + (slot * ScatterTile::kSlotCells + within), values);
      PARALLAX_PTX("");  // Or Clang merges both branches into generic instructions.
    } else {
      add_each(cells, values);
    }
  }

  PARALLAX_KERNEL static void add_each(std::uint32_t* cells, QuadInts values) {
    PARALLAX_UNROLL
    for (int k = 0; k < 3; ++k) fetch_add(cells[k], values[k]);
  }
};

template <class K>
struct ScatterThroughTile {
  static constexpr const char* kName = K::kName;
  static constexpr int kThreads = 256, kRegisters = 64;
  using Shared = ScatterTile;
  Index count;
  View<std::uint32_t> sums;
  K kernel;

  PARALLAX_KERNEL void operator()(Index block, int thread, Shared& tile) const {
    clear(tile.table, thread);
    sync_block();
    const Index i = block * kThreads + thread;
    if (i < count) kernel(i, TileAdder{tile, sums.window(0)});
    sync_block();
    list_used(tile, thread);
    sync_block();
    flush(tile, thread);
  }

  PARALLAX_KERNEL static void clear(Shared::Table& table, int thread) {
    struct alignas(16) Four {
      std::uint32_t words[4];
    };
    constexpr int kFours = sizeof table / sizeof(Four);
    PARALLAX_UNROLL
    for (int first = 0; first < kFours; first += kThreads) {
      if (first + kThreads <= kFours || first + thread < kFours)
        reinterpret_cast<Four*>(&table)[first + thread] = {};
    }
  }

  PARALLAX_KERNEL static void list_used(Shared& tile, int thread) {
    PARALLAX_UNROLL
    for (int first = 0; first < Shared::kSlots; first += kThreads) {
      if (tile.table.keys[first + thread] != 0)
        tile.used_slots[fetch_add(tile.table.used, 1)] = static_cast<std::uint16_t>(first + thread);
    }
  }

  PARALLAX_KERNEL void flush(const Shared& tile, unsigned thread) const {
    constexpr unsigned kSlotsAtOnce = kThreads / Shared::kSlotCells;
    if (thread >= kSlotsAtOnce * Shared::kSlotCells) return;
    const unsigned within = thread % Shared::kSlotCells;
    const unsigned used = tile.table.used;
    PARALLAX_ROLLED
    for (unsigned k = thread / Shared::kSlotCells; k < used; k += kSlotsAtOnce) {
      const unsigned slot = tile.used_slots[k];
      const std::uint32_t sum = tile.table.sums[slot * Shared::kSlotCells + within];
      if (sum != 0) fetch_add(sums[Index{tile.table.keys[slot] - 1} * Shared::kRun + within], sum);
    }
  }
};

}  // namespace parallax::exec::warp
