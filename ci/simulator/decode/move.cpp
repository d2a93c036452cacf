// mov, cvt, cvta and isspacep.
#include <cmath>
#include <limits>

#include "decode/decoder.hpp"

namespace simulator {
namespace {

Handler copy(Type type) {
  return by_width(type, []<class T>(T) { return lanewise([](T a) { return a; }); });
}

Instruction pack(Type whole, Operand low, Operand high) {
  return {.run = whole.bytes == 8 ? lanewise([](u32 a, u32 b) { return u64{b} << 32 | a; })
                                  : lanewise([](u16 a, u16 b) { return u32{b} << 16 | a; }),
          .poison = Poison::kMove,
          .data_inputs = 2,
          .in = {low, high}};
}

void decode_pack(Decoder& decoder, Type type, const std::vector<Argument>& parts) {
  const Type part{'b', type.bytes / static_cast<int>(parts.size())};
  if (part.bytes < 2) throw Unknown();
  const auto half = [&](std::size_t i) {
    if (parts.size() == 2) return decoder.input(parts[i], part);
    return decoder.compute(
        kU32, pack(kU32, decoder.input(parts[2 * i], part), decoder.input(parts[2 * i + 1], part)));
  };
  Instruction instruction = pack(type, half(0), half(1));
  instruction.out[0] = decoder.output(0, type);
  decoder.emit(instruction);
}

void decode_unpack(Decoder& decoder, Type type, const std::vector<Argument>& parts) {
  const Type part{'b', type.bytes / static_cast<int>(parts.size())};
  const Operand whole = decoder.input(1, type);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    decoder.emit({.run = by_width(type,
                                  []<class T>(T) {
                                    return lanewise([](T a, u32 by, u32 mask) {
                                      return static_cast<u32>(a >> by) & mask;
                                    });
                                  }),
                  .poison = Poison::kMove,
                  .out = {decoder.output(parts[i], part)},
                  .in = {whole, decoder.builder.constant(8 * i * part.bytes, kU32),
                         decoder.builder.constant(~0U, part)}});
  }
}

void decode_mov(Decoder& decoder, Type type) {
  if (const auto& parts = decoder.argument(0).items; parts.size() > 1)
    return decode_unpack(decoder, type, parts);
  if (const auto& parts = decoder.argument(1).items; parts.size() > 1)
    return decode_pack(decoder, type, parts);
  // With no second input, the rule for xor copies the poison.
  const Handler copy_predicate = [](Warp& warp, const Instruction& instruction) {
    warp.set_predicate(instruction.out[0], warp.predicate(instruction.in[0]));
  };
  decoder.emit(type.is_predicate() ? copy_predicate : copy(type), type, {type}, Poison::kXor);
}

template <class F>
Handler by_any_integer_type(Type type, F choose) {
  return type.bytes == 1 ? by_sign<s8, u8>(type, choose) : by_integer_type(type, choose);
}

/// A value out of range converts to the nearest integer that the type can hold.
template <class To, class From>
To saturate(From a) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(a))
    return sizeof(To) < 8 && sizeof(From) == 4 ? 0
                                               : std::numeric_limits<std::make_signed_t<To>>::min();
  if (a >= static_cast<From>(Limits::max())) return Limits::max();
  return a <= static_cast<From>(Limits::min()) ? Limits::min() : static_cast<To>(a);
}

template <class T>
Handler round_to_integer(std::string_view rounding) {
  if (rounding == "rni") return lanewise([](T a) { return std::nearbyint(a); });
  if (rounding == "rmi") return lanewise([](T a) { return std::floor(a); });
  if (rounding == "rpi") return lanewise([](T a) { return std::ceil(a); });
  return lanewise([](T a) { return std::trunc(a); });
}

template <class From>
Handler from_float(Type to) {
  if (to.is_float())
    return by_float_type(to, []<class To>(To) { return lanewise([](From a) -> To { return a; }); });
  return by_any_integer_type(
      to, []<class To>(To) { return lane_by_lane([](From a) { return saturate<To>(a); }); });
}

template <class From>
Handler from_integer(Type to) {
  if (to.is_float()) {
    // Vector code for unsigned numbers rounds in two steps.
    constexpr Apply kApply = std::is_signed_v<From> ? Apply::kToAll : Apply::kToActive;
    return by_float_type(
        to, []<class To>(To) { return lanewise<kApply>([](From a) -> To { return a; }); });
  }
  return by_any_integer_type(
      to, []<class To>(To) { return lanewise([](From a) { return static_cast<To>(a); }); });
}

void decode_cvt(Decoder& decoder) {
  const Type to = decoder.take_type(), from = decoder.take_type();
  decoder.take_float_mode();
  Instruction instruction{.in = {decoder.input(1, from)}};
  if (from.is_float()) {
    const std::string_view rounding = decoder.take_any({"rni", "rzi", "rmi", "rpi"});
    if (!rounding.empty()) {
      instruction.run =
          by_float_type(from, [&]<class T>(T) { return round_to_integer<T>(rounding); });
      instruction.in[0] = decoder.compute(from, instruction);
    }
    instruction.run = by_float_type(from, [&]<class T>(T) { return from_float<T>(to); });
    if (!to.is_float()) decoder.take("sat");
  } else {
    instruction.run = by_any_integer_type(from, [&]<class T>(T) { return from_integer<T>(to); });
    if (!to.is_float()) instruction.poison = Poison::kMove;
  }
  if (to.is_float()) return emit_float_result(decoder, to, instruction);
  instruction.out[0] = decoder.output(0, to);
  decoder.emit(instruction);
}

void decode_cvta(Decoder& decoder) {
  const bool from_generic = decoder.take("to");
  const u64 base = generic_base(decoder.take_space());
  if (!decoder.take("u64")) throw Unknown();
  decoder.emit({.run = lanewise([](u64 a, u64 b) { return a + b; }),
                .poison = Poison::kSum,
                .out = {decoder.output(0, kU64)},
                .in = {decoder.input(1, kU64),
                       decoder.builder.constant(from_generic ? -base : base, kU64)}});
}

void decode_isspacep(Decoder& decoder) {
  decoder.emit({.run = lanewise([](u64 address, u64 base) {
                  const u64 window = address >> kWindowShift << kWindowShift;
                  if (base != 0) return window == base;
                  return window != generic_base(Space::kShared) &&
                         window != generic_base(Space::kLocal);
                }),
                .out = {decoder.output(0, kPred)},
                .in = {decoder.input(1, kU64),
                       decoder.builder.constant(generic_base(decoder.take_space()), kU64)}});
}

}  // namespace

bool decode_move(Decoder& decoder) {
  if (decoder.opcode == "mov") {
    decode_mov(decoder, decoder.take_type());
  } else if (decoder.opcode == "cvt") {
    decode_cvt(decoder);
  } else if (decoder.opcode == "cvta") {
    decode_cvta(decoder);
  } else if (decoder.opcode == "isspacep") {
    decode_isspacep(decoder);
  } else {
    return false;
  }
  return true;
}

}  // namespace simulator
