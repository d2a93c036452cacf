#pragma once

#include "engine/exec/pack.hpp"

// `bits` and `pack` for the widest vectors, where these have more than kLanes lanes.
namespace parallax::exec {

#if defined(PARALLAX_HAS_AVX512)
PARALLAX_KERNEL std::uint32_t bits(WideInts comparison) {
  return _mm512_movepi32_mask(bit_cast<__m512i>(comparison));
}

PARALLAX_KERNEL void pack(WideInts values, std::uint32_t chosen, LocalIndex* to) {
  _mm512_storeu_si512(to, _mm512_maskz_compress_epi32(chosen, bit_cast<__m512i>(values)));
}
#endif

/// A bit for each of the first `count` lanes, which may be more than there are.
PARALLAX_KERNEL std::uint32_t first_lanes(Index count) {
  return (1U << min<Index>(count, kVectorWidth)) - 1;
}

}  // namespace parallax::exec
