#pragma once

// Random123 would otherwise include x86 intrinsics and assembly, which no GPU compiles.
#define R123_USE_SSE 0
#define R123_USE_AES_NI 0
#define R123_USE_MULHILO64_ASM 0
#define R123_USE_MULHILO32_ASM 0
// GCC's OpenACC can offload only what is inlined.
#define R123_STATIC_INLINE static inline __attribute__((always_inline))
#include <Random123/philox.h>

#include <cstdint>

#include "engine/exec/kernel.hpp"

namespace parallax {

/// Four random words, which depend on the seed and the address alone.
PARALLAX_KERNEL philox4x32_ctr_t random_words(std::uint64_t seed, philox4x32_ctr_t address) {
  return philox4x32_R(10, address,
                      {{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}});
}

}  // namespace parallax
