// Turns a function of one lane's values into a handler for all 32, which the compiler vectorises.
#pragma once

#include <cstring>
#include <tuple>
#include <type_traits>

#include "execute/warp.hpp"

namespace simulator {

/// How a register holds a T. The upper bits of a value of 8 or 16 bits mean nothing.
template <class T>
using Word = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
using Lanes = std::array<Word<T>, kLanes>;

template <class T>
[[gnu::always_inline]] inline T from_word(Word<T> word) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <class T>
[[gnu::always_inline]] inline Word<T> to_word(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Word<T>>(value);
  } else {
    return static_cast<Word<T>>(value);
  }
}

template <class T>
[[gnu::always_inline]] inline T value_of(const Warp& warp, Operand operand, int lane) {
  return from_word<T>(warp.read<Word<T>>(operand)[lane]);
}

/// Writes the lanes of the warp's mask.
template <class W>
[[gnu::always_inline]] inline void commit(Warp& warp, Operand to,
                                          const std::array<W, kLanes>& values) {
  auto* target = warp.write<__m256i>(to);
  const auto* source = reinterpret_cast<const __m256i*>(values.data());
  constexpr int kVectors = sizeof(values) / sizeof(__m256i);
  if (warp.mask == kAllLanes) {
    for (int i = 0; i < kVectors; ++i) target[i] = _mm256_loadu_si256(source + i);
    return;
  }
  for (int i = 0; i < kVectors; ++i) {
    const __m256i mask =
        sizeof(W) == 4
            ? reinterpret_cast<const __m256i*>(&warp.mask_words)[i]
            : _mm256_cvtepi32_epi64(reinterpret_cast<const __m128i*>(&warp.mask_words)[i]);
    target[i] = _mm256_blendv_epi8(target[i], _mm256_loadu_si256(source + i), mask);
  }
}

/// Whether a function is cheap and safe enough to be applied to idle lanes as well.
enum class Apply { kToAll, kToActive };

template <Apply kApply, class F, class R, class... T, std::size_t... kInput>
[[gnu::always_inline]] inline void apply(Warp& warp, const Instruction& instruction,
                                         R (F::*)(T...) const, std::index_sequence<kInput...>) {
  const std::tuple inputs{warp.read<Word<T>>(instruction.in[kInput])...};
  const auto at = [&](int lane) { return F{}(from_word<T>(std::get<kInput>(inputs)[lane])...); };
  if constexpr (std::is_same_v<R, bool>) {
    Row truth;
#pragma omp simd
    for (int lane = 0; lane < kLanes; ++lane) truth.words[lane] = at(lane) ? kAllLanes : 0;
    warp.set_predicate(instruction.out[0], compress(truth));
  } else if constexpr (kApply == Apply::kToAll) {
    alignas(32) Lanes<R> results;
#pragma omp simd
    for (int lane = 0; lane < kLanes; ++lane) results[lane] = to_word(at(lane));
    commit(warp, instruction.out[0], results);
  } else {
    auto* results = warp.write<Word<R>>(instruction.out[0]);
    for_each_lane(warp.mask, [&](int lane) { results[lane] = to_word(at(lane)); });
  }
}

template <class F, class R, class... T>
constexpr auto inputs_of(R (F::*)(T...) const) {
  return std::index_sequence_for<T...>{};
}

/// The lambda's signature gives the operands' types. A bool result goes to a predicate.
template <Apply kApply = Apply::kToAll, class F>
Handler lanewise(F /*function*/) {
  return [](Warp& warp, const Instruction& instruction) {
    apply<kApply>(warp, instruction, &F::operator(), decltype(inputs_of(&F::operator())){});
  };
}

template <class F>
Handler lane_by_lane(F function) {
  return lanewise<Apply::kToActive>(function);
}

}  // namespace simulator
