#pragma once

#include <cstdint>

#include "engine/exec/kernel.hpp"

// The host's macros are also defined while a GPU's code is compiled.
#if defined(__AVX2__) && \
    (!defined(PARALLAX_BACKEND_OPENMP_TARGET) || defined(PARALLAX_VIRTUAL_DEVICE))
#define PARALLAX_HAS_AVX2
#endif
#if defined(__AVX512DQ__) && defined(PARALLAX_BACKEND_HOST)
#define PARALLAX_HAS_AVX512
#include <immintrin.h>
#endif
#if defined(__clang__)
#define PARALLAX_HAS_VECTOR_MATH
#endif

// Short vectors as the compiler's own types.
namespace parallax::exec {

template <class T, int Count>
using Vector [[gnu::vector_size(Count * sizeof(T))]] = T;

template <class To, class From>
PARALLAX_KERNEL To convert(From values) {
  return __builtin_convertvector(values, To);
}

}  // namespace parallax::exec
