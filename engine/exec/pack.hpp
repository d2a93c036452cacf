#pragma once

#include <array>
#include <cstdint>

#include "engine/exec/math.hpp"

namespace parallax::exec {

#if defined(PARALLAX_HAS_AVX2) && defined(PARALLAX_BACKEND_HOST)
/// For each set of lanes, their numbers, a byte each.
inline constexpr auto kLanesOfSet = [] {
  std::array<std::uint64_t, 1 << kLanes> table{};
  for (unsigned set = 0; set < table.size(); ++set) {
    for (int k = kLanes - 1; k >= 0; --k)
      table[set] = (set >> k & 1) != 0 ? table[set] << 8 | k : table[set];
  }
  return table;
}();
#endif

/// Stores the lanes whose bit is set, side by side. It may write as many elements as there are
/// lanes: on a CPU, no predictor would get the branches right.
template <class Lanes, class T>
PARALLAX_KERNEL void pack(Lanes values, std::uint32_t chosen, T* to) {
#if defined(PARALLAX_HAS_AVX2) && defined(PARALLAX_BACKEND_HOST)
  const Floats packed = look_up(bit_cast<Floats>(values),
                                reinterpret_cast<const std::uint8_t*>(&kLanesOfSet[chosen]));
  __builtin_memcpy(to, &packed, sizeof packed);
#else
  PARALLAX_UNROLL
  for (int k = 0; k < kLanes; ++k) {
    if ((chosen >> k & 1) != 0) *to++ = bit_cast<T>(values[k]);
  }
#endif
}

#if defined(PARALLAX_HAS_AVX512)
template <class Lanes, class T>
  requires(sizeof(Lanes) == sizeof(WideFloats))
PARALLAX_KERNEL void pack(Lanes values, std::uint32_t chosen, T* to) {
  const auto all = bit_cast<WideFloats>(values);
  _mm512_storeu_ps(to, _mm512_mask_compress_ps(all, static_cast<__mmask16>(chosen), all));
}
#endif

}  // namespace parallax::exec
