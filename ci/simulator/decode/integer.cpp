// Integer arithmetic. It wraps around, since this project is compiled with -fwrapv.
#include <algorithm>

#include "decode/decoder.hpp"

namespace simulator {
namespace {

template <class T>
using Twice = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 8, __int128_t, std::conditional_t<sizeof(T) == 4, s64, s32>>,
    std::conditional_t<sizeof(T) == 8, __uint128_t, std::conditional_t<sizeof(T) == 4, u64, u32>>>;

template <class T>
T high_product(T a, T b) {
  return static_cast<T>(static_cast<Twice<T>>(a) * b >> 8 * sizeof(T));
}

// PTX leaves division by zero unspecified, and does not trap.
template <class T>
T quotient(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? -a : a / b;
}

/// Adds or subtracts with the carry flag, which is input 2 and output 1. A borrow is a set flag.
template <class T, bool kSubtract>
void with_carry(Warp& warp, const Instruction& instruction) {
  for_each_lane(warp.mask, [&](int lane) {
    const __uint128_t a = value_of<T>(warp, instruction.in[0], lane);
    const __uint128_t b = value_of<T>(warp, instruction.in[1], lane);
    const u32 carry = value_of<u32>(warp, instruction.in[2], lane);
    const __uint128_t result = kSubtract ? a - b - carry : a + b + carry;
    warp.write<T>(instruction.out[0])[lane] = static_cast<T>(result);
    warp.write<u32>(instruction.out[1])[lane] = result >> 8 * sizeof(T) & 1;
  });
}

void emit_with_carry(Decoder& decoder, Type type, Operand a, Operand b, bool writes_carry) {
  Builder& builder = decoder.builder;
  const bool subtract = decoder.opcode.starts_with("sub");
  decoder.emit(
      {.run = by_width(type,
                       [&]<class T>(T) -> Handler {
                         return subtract ? with_carry<T, true> : with_carry<T, false>;
                       }),
       .out = {decoder.output(0, type),
               writes_carry ? builder.carry() : builder.new_register(kU32)},
       .in = {a, b, decoder.opcode.ends_with('c') ? builder.carry() : builder.constant(0, kU32)}});
}

Handler sum(Type type) {
  return by_width(type, []<class T>(T) { return lanewise([](T a, T b) -> T { return a + b; }); });
}

void decode_sum(Decoder& decoder, Type type) {
  const bool writes_carry = decoder.take("cc");
  if (writes_carry || decoder.opcode.ends_with('c'))
    return emit_with_carry(decoder, type, decoder.input(1, type), decoder.input(2, type),
                           writes_carry);
  const Handler difference =
      by_width(type, []<class T>(T) { return lanewise([](T a, T b) -> T { return a - b; }); });
  if (decoder.opcode == "add") return decoder.emit(sum(type), type, {type, type}, Poison::kSum);
  decoder.emit(difference, type, {type, type}, Poison::kCarry);
}

Handler product(Type type, std::string_view part) {
  if (part == "lo")
    return by_width(type, []<class T>(T) { return lanewise([](T a, T b) -> T { return a * b; }); });
  return by_integer_type(type, [&]<class T>(T) -> Handler {
    if (part == "hi") return lane_by_lane([](T a, T b) { return high_product(a, b); });
    if constexpr (sizeof(T) < 8) {
      if (part == "wide") return lanewise([](T a, T b) { return static_cast<Twice<T>>(a) * b; });
    }
    throw Unknown();
  });
}

void decode_product(Decoder& decoder, Type type) {
  const std::string_view part = decoder.take_any({"lo", "hi", "wide"});
  const Type result{type.kind, part == "wide" ? 2 * type.bytes : type.bytes};
  const Poison poison = part == "hi" ? Poison::kSpread : Poison::kProduct;
  if (decoder.opcode == "mul")
    return decoder.emit(product(type, part), result, {type, type}, poison);

  const Operand first =
      decoder.compute(result, {.run = product(type, part),
                               .poison = poison,
                               .in = {decoder.input(1, type), decoder.input(2, type)}});
  const Operand second = decoder.input(3, result);
  const bool writes_carry = decoder.take("cc");
  if (writes_carry || decoder.opcode == "madc")
    return emit_with_carry(decoder, result, first, second, writes_carry);
  decoder.emit({.run = sum(result),
                .poison = Poison::kSum,
                .out = {decoder.output(0, result)},
                .in = {first, second}});
}

template <class T>
Handler binary(std::string_view opcode) {
  if (opcode == "min") return lanewise([](T a, T b) { return std::min(a, b); });
  if (opcode == "max") return lanewise([](T a, T b) { return std::max(a, b); });
  if (opcode == "div") return lane_by_lane([](T a, T b) { return quotient(a, b); });
  return lane_by_lane([](T a, T b) -> T { return a - quotient(a, b) * b; });
}

template <class T>
Handler unary(std::string_view opcode) {
  if (opcode == "neg") return lanewise([](T a) -> T { return -a; });
  return lanewise([](T a) -> T { return a < 0 ? -a : a; });
}

}  // namespace

bool decode_integer(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode;
  if (opcode == "add" || opcode == "sub" || opcode == "addc" || opcode == "subc") {
    decode_sum(decoder, decoder.take_type());
  } else if (opcode == "mul" || opcode == "mad" || opcode == "madc") {
    decode_product(decoder, decoder.take_type());
  } else if (opcode == "min" || opcode == "max" || opcode == "div" || opcode == "rem") {
    const Type type = decoder.take_type();
    decoder.emit(by_integer_type(type, [&]<class T>(T) { return binary<T>(opcode); }), type,
                 {type, type});
  } else if (opcode == "neg" || opcode == "abs") {
    const Type type = decoder.take_type();
    decoder.emit(by_integer_type(type, [&]<class T>(T) { return unary<T>(opcode); }), type, {type},
                 opcode == "neg" ? Poison::kCarry : Poison::kSpread);
  } else {
    return false;
  }
  return true;
}

}  // namespace simulator
