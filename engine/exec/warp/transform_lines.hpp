#pragma once

#include "engine/exec/launch.hpp"
#include "engine/exec/stockham.hpp"
#include "engine/exec/strips.hpp"

// The built-in FFT in one launch for each axis. A block reads a few neighbouring lines into shared
// memory, makes all passes there, and writes them back.
namespace parallax::exec::warp {

/// Two buffers of this many elements are all the shared memory that a block may declare.
inline constexpr int kTransformTile = 3072;

template <int kLines>
struct TransformTile {
  static constexpr const char* kName = "transform in shared memory";
  static constexpr int kThreads = 256, kRegisters = 64;
  static constexpr int kThreadsPerLine = kThreads / kLines;
  using Wave = Waves<float>;
  using Passes = Stockham<Wave, kLines>;
  struct Shared {
    Wave from[kTransformTile], to[kTransformTile];
  };

  View<Complex> mesh;
  Lines lines;
  std::uint32_t blocks_per_row;  ///< Each row of lines starts a block, which aligns its sectors.
  View<const Complex> roots;
  float sign;

  PARALLAX_KERNEL void operator()(Index block, int thread, Shared& shared) const {
    const int line = thread & (kLines - 1);
    const auto first = static_cast<int>(static_cast<unsigned>(thread) / kLines);
    const auto number = static_cast<std::uint32_t>(block);
    const Index inner = number % blocks_per_row * kLines + line;
    const Index start = number / blocks_per_row * lines.outer_stride + inner * lines.inner_stride;
    Passes passes{roots, {shared.from + line}, {shared.to + line}};
    const int n = passes.length();
    const bool exists = inner < lines.inner;
    if (exists) read(start, first, passes);
    sync_block();
    while (passes.done < n) {
      const int radix = passes.radix();
      if (exists) pass(passes, radix, first);
      passes.end_pass(radix);
      sync_block();
    }
    if (!exists) return;
    PARALLAX_ROLLED
    for (int i = first; i < n; i += kThreadsPerLine) {
      const Wave wave = passes.from[i];
      mesh[start + i * lines.element_stride] = {wave.re, wave.im * sign};
    }
  }

  /// Several loads are under way before the first is needed, which hides their latency.
  PARALLAX_KERNEL void read(Index start, int first, const Passes& passes) const {
    constexpr int kAtOnce = 4;
    PARALLAX_ROLLED
    for (; first < passes.length(); first += kAtOnce * kThreadsPerLine) {
      Complex values[kAtOnce]{};
      PARALLAX_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        const int i = first + k * kThreadsPerLine;
        if (i < passes.length()) values[k] = mesh[start + i * lines.element_stride];
      }
      PARALLAX_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        const int i = first + k * kThreadsPerLine;
        if (i < passes.length()) passes.from[i] = {values[k].re, values[k].im * sign};
      }
    }
  }

  PARALLAX_KERNEL static void pass(const Passes& passes, int radix, int first) {
    const int n = passes.length();
    if (radix == 4) {
      PARALLAX_ROLLED
      for (int i = first; i < n >> 2; i += kThreadsPerLine) passes.quarter(i);
    } else if (radix == 2) {
      PARALLAX_ROLLED
      for (int i = first; i < n >> 1; i += kThreadsPerLine) {
        passes.split(2, n >> 1, i & -passes.done, i & (passes.done - 1), 0);
        passes.split(2, n >> 1, i & -passes.done, i & (passes.done - 1), 1);
      }
    } else {
      // A large radix has few butterflies, so several threads share the outputs of each.
      const int part = n / radix;
      const int sharing = exec::max(kThreadsPerLine / part, 1);
      PARALLAX_ROLLED
      for (int item = first; item < part * sharing; item += kThreadsPerLine) {
        const int i = item % part;
        const int q = i % passes.done;
        PARALLAX_ROLLED
        for (int k = item / part; k < radix; k += sharing) passes.split(radix, part, i - q, q, k);
      }
    }
  }
};

/// Takes as many lines in a block as fit, up to kLines. Returns false if not even one does.
template <int kLines = 8>
bool transform_in_tiles(View<Complex> mesh, const Lines& lines, View<const Complex> roots,
                        float sign) {
  if (roots.size() * kLines <= kTransformTile) {
    const Index per_row = divide_up(lines.inner, kLines);
    launch_blocks(
        lines.count / lines.inner * per_row,
        TransformTile<kLines>{mesh, lines, static_cast<std::uint32_t>(per_row), roots, sign});
    return true;
  }
  if constexpr (kLines > 1) return transform_in_tiles<kLines / 2>(mesh, lines, roots, sign);
  return false;
}

}  // namespace parallax::exec::warp
