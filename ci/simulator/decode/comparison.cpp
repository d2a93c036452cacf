// setp, testp and selp.
#include <cmath>
#include <limits>

#include "decode/decoder.hpp"

namespace simulator {
namespace {

template <class T>
Handler ordered(std::string_view relation) {
  if (relation == "eq") return lanewise([](T a, T b) { return a == b; });
  if (relation == "lt" || relation == "lo") return lanewise([](T a, T b) { return a < b; });
  if (relation == "le" || relation == "ls") return lanewise([](T a, T b) { return a <= b; });
  if (relation == "gt" || relation == "hi") return lanewise([](T a, T b) { return a > b; });
  if (relation == "ge" || relation == "hs") return lanewise([](T a, T b) { return a >= b; });
  if (relation == "ne") return lanewise([](T a, T b) { return a < b || a > b; });
  throw Unknown();
}

template <class T>
Handler maybe_unordered(std::string_view relation) {
  if (relation == "equ") return lanewise([](T a, T b) { return !(a < b || a > b); });
  if (relation == "neu") return lanewise([](T a, T b) { return a != b; });
  if (relation == "ltu") return lanewise([](T a, T b) { return !(a >= b); });
  if (relation == "leu") return lanewise([](T a, T b) { return !(a > b); });
  if (relation == "gtu") return lanewise([](T a, T b) { return !(a <= b); });
  if (relation == "geu") return lanewise([](T a, T b) { return !(a < b); });
  if (relation == "num") return lanewise([](T a, T b) { return !std::isunordered(a, b); });
  if (relation == "nan") return lanewise([](T a, T b) { return std::isunordered(a, b); });
  return ordered<T>(relation);
}

void decode_setp(Decoder& decoder) {
  const Type type = decoder.take_type();
  const std::string_view relation =
      decoder.take_any({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu",
                        "ltu", "leu", "gtu", "geu", "num", "nan"});
  decoder.take_float_mode();
  Instruction instruction{.in = {decoder.input(1, type), decoder.input(2, type)},
                          .offset = type.bytes};
  if (type.is_float()) {
    instruction.run = by_float_type(type, [&]<class T>(T) { return maybe_unordered<T>(relation); });
  } else {
    instruction.run = by_integer_type(type, [&]<class T>(T) { return ordered<T>(relation); });
    if (relation == "eq" || relation == "ne") instruction.poison = Poison::kEquality;
  }
  if (const std::string_view logic = decoder.take_any({"and", "or", "xor"}); !logic.empty()) {
    const Operand comparison = decoder.compute(kPred, instruction);
    instruction = predicate_logic(logic);
    instruction.in = {comparison, decoder.input(3, kPred)};
  }
  instruction.out[0] = decoder.output(0, kPred);
  decoder.emit(instruction);
}

template <class T>
Handler classification(Decoder& decoder) {
  if (decoder.take("finite")) return lanewise([](T a) { return std::isfinite(a); });
  if (decoder.take("infinite")) return lanewise([](T a) { return std::isinf(a); });
  if (decoder.take("number")) return lanewise([](T a) { return !std::isnan(a); });
  if (decoder.take("notanumber")) return lanewise([](T a) { return std::isnan(a); });
  throw Unknown();
}

template <class T>
void select(Warp& warp, const Instruction& instruction) {
  const Row chosen = expand(warp.predicate(instruction.in[2]));
  const T* a = warp.read<T>(instruction.in[0]);
  const T* b = warp.read<T>(instruction.in[1]);
  alignas(32) Lanes<T> results;
#pragma omp simd
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto mask = static_cast<T>(static_cast<s32>(chosen.words[lane]));
    results[lane] = (a[lane] & mask) | (b[lane] & ~mask);
  }
  commit(warp, instruction.out[0], results);
}

}  // namespace

bool decode_comparison(Decoder& decoder) {
  if (decoder.opcode == "setp") {
    decode_setp(decoder);
  } else if (decoder.opcode == "testp") {
    const Type type = decoder.take_type();
    decoder.emit(by_float_type(type, [&]<class T>(T) { return classification<T>(decoder); }), kPred,
                 {type});
  } else if (decoder.opcode == "selp") {
    const Type type = decoder.take_type();
    decoder.emit(type.bytes == 8 ? select<u64> : select<u32>, type, {type, type, kPred},
                 Poison::kSelect);
  } else {
    return false;
  }
  return true;
}

}  // namespace simulator
