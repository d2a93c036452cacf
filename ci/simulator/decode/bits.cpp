// Logic, shifts and bit fields.
#include <algorithm>
#include <bit>

#include "decode/decoder.hpp"

namespace simulator {
namespace {

template <class T>
constexpr u32 kBits = 8 * sizeof(T);

template <class F>
Handler on_predicates(F /*function*/) {
  return [](Warp& warp, const Instruction& instruction) {
    warp.set_predicate(instruction.out[0],
                       F{}(warp.predicate(instruction.in[0]), warp.predicate(instruction.in[1])));
  };
}

Poison logic_poison(std::string_view operation) {
  if (operation == "and") return Poison::kAnd;
  return operation == "or" ? Poison::kOr : Poison::kXor;
}

template <class T>
Handler logic(std::string_view operation) {
  if (operation == "and") return lanewise([](T a, T b) { return a & b; });
  if (operation == "or") return lanewise([](T a, T b) { return a | b; });
  if (operation == "xor") return lanewise([](T a, T b) { return a ^ b; });
  return lanewise([](T a) { return ~a; });
}

void decode_logic(Decoder& decoder, Type type) {
  const std::string_view opcode = decoder.opcode;
  const Handler run = type.is_predicate()
                          ? predicate_logic(opcode).run
                          : by_width(type, [&]<class T>(T) { return logic<T>(opcode); });
  if (opcode == "not") return decoder.emit(run, type, {type}, Poison::kXor);
  decoder.emit(run, type, {type, type}, logic_poison(opcode));
}

template <class T>
T shift_left(T a, u32 by) {
  return by < kBits<T> ? a << by : 0;
}

template <class T>
T shift_right(T a, u32 by) {
  if constexpr (std::is_signed_v<T>) return a >> std::min(by, kBits<T> - 1);
  return by < kBits<T> ? a >> by : 0;
}

template <class T>
T low_bits(u32 count) {
  return ~shift_left<T>(~T{0}, count);
}

template <class T>
T extract(T a, u32 position, u32 length) {
  position &= 0xff;
  length &= 0xff;
  const T field = low_bits<T>(length), shifted = shift_right(a, position);
  const bool negative = std::is_signed_v<T> && length > 0 && (shift_right(shifted, length - 1) & 1);
  return negative ? shifted | ~field : shifted & field;
}

template <class T>
T insert(T from, T into, u32 position, u32 length) {
  const T field = shift_left(low_bits<T>(length & 0xff), position & 0xff);
  return (into & ~field) | (shift_left(from, position & 0xff) & field);
}

template <class T>
T reverse(T a) {
  // Swaps the halves, then their halves, and so on.
  T low = ~T{0};
#pragma GCC unroll 6
  for (u32 width = kBits<T> / 2; width > 0; width /= 2) {
    low ^= low << width;
    a = (a >> width & low) | (a & low) << width;
  }
  return a;
}

template <class T, bool kAsShift>
u32 find_top_bit(T a) {
  const std::make_unsigned_t<T> bits = a < 0 ? ~a : a;
  if (bits == 0) return ~0U;
  return kAsShift ? std::countl_zero(bits) : std::bit_width(bits) - 1;
}

u32 permute(u32 a, u32 b, u32 selectors) {
  const u64 bytes = u64{b} << 32 | a;
  u32 result = 0;
  for (int i = 0; i < 4; ++i) {
    const u32 selector = selectors >> 4 * i;
    const auto byte = static_cast<s8>(bytes >> 8 * (selector & 7));
    result |= static_cast<u32>(static_cast<u8>((selector & 8) != 0 ? byte >> 7 : byte)) << 8 * i;
  }
  return result;
}

template <bool kLeft, bool kClamp>
Handler funnel_shift() {
  return lanewise([](u32 low, u32 high, u32 by) -> u32 {
    const u64 both = u64{high} << 32 | low;
    by = kClamp ? std::min(by, 32U) : by & 31;
    return kLeft ? both << by >> 32 : both >> by;
  });
}

Handler decode_funnel_shift(Decoder& decoder) {
  const bool clamp = decoder.take_any({"clamp", "wrap"}) == "clamp";
  if (decoder.take_any({"l", "r"}) == "l")
    return clamp ? funnel_shift<true, true>() : funnel_shift<true, false>();
  return clamp ? funnel_shift<false, true>() : funnel_shift<false, false>();
}

/// Bit 4a + 2b + c of the table is the result for the bits a, b and c.
u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (int row = 0; row < 8; ++row) {
    result |= -(table >> row & 1) & ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) &
              ((row & 1) != 0 ? c : ~c);
  }
  return result;
}

template <class T>
Handler count_bits(Decoder& decoder) {
  using U = std::make_unsigned_t<T>;
  if (decoder.opcode == "popc") return lanewise([](U a) -> u32 { return std::popcount(a); });
  if (decoder.opcode == "clz") return lanewise([](U a) -> u32 { return std::countl_zero(a); });
  if (decoder.take("shiftamt")) return lane_by_lane([](T a) { return find_top_bit<T, true>(a); });
  return lane_by_lane([](T a) { return find_top_bit<T, false>(a); });
}

template <class T>
Handler shift(std::string_view opcode) {
  if (opcode == "shl") return lanewise([](T a, u32 by) { return shift_left(a, by); });
  return lanewise([](T a, u32 by) { return shift_right(a, by); });
}

template <class T>
Handler extraction(T /*type*/) {
  return lanewise([](T a, u32 position, u32 length) { return extract(a, position, length); });
}

template <class T>
Handler insertion(T /*type*/) {
  return lanewise(
      [](T a, T b, u32 position, u32 length) { return insert(a, b, position, length); });
}

}  // namespace

Instruction predicate_logic(std::string_view operation) {
  Handler run = on_predicates([](u32 a, u32) { return ~a; });
  if (operation == "and") run = on_predicates(std::bit_and<u32>());
  if (operation == "or") run = on_predicates(std::bit_or<u32>());
  if (operation == "xor") run = on_predicates(std::bit_xor<u32>());
  return {.run = run, .poison = logic_poison(operation)};
}

bool decode_bits(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode;
  if (opcode == "and" || opcode == "or" || opcode == "xor" || opcode == "not") {
    decode_logic(decoder, decoder.take_type());
  } else if (opcode == "shl" || opcode == "shr") {
    const Type type = decoder.take_type();
    decoder.emit(by_integer_type(type, [&]<class T>(T) { return shift<T>(opcode); }), type,
                 {type, kU32}, Poison::kMove);
  } else if (opcode == "popc" || opcode == "clz" || opcode == "bfind") {
    const Type type = decoder.take_type();
    decoder.emit(by_integer_type(type, [&]<class T>(T) { return count_bits<T>(decoder); }), kU32,
                 {type});
  } else if (opcode == "brev") {
    const Type type = decoder.take_type();
    decoder.emit(
        by_width(type, []<class T>(T) { return lanewise([](T a) { return reverse(a); }); }), type,
        {type}, Poison::kMove);
  } else if (opcode == "bfe") {
    const Type type = decoder.take_type();
    decoder.emit(by_integer_type(type, [](auto zero) { return extraction(zero); }), type,
                 {type, kU32, kU32}, Poison::kMove);
  } else if (opcode == "bfi") {
    const Type type = decoder.take_type();
    decoder.emit(by_width(type, [](auto zero) { return insertion(zero); }), type,
                 {type, type, kU32, kU32}, Poison::kMove, 2);
  } else if (opcode == "prmt" && decoder.take("b32")) {
    decoder.emit(lanewise([](u32 a, u32 b, u32 c) { return permute(a, b, c); }), kU32,
                 {kU32, kU32, kU32}, Poison::kMove, 2);
  } else if (opcode == "shf" && decoder.take("b32")) {
    decoder.emit(decode_funnel_shift(decoder), kU32, {kU32, kU32, kU32}, Poison::kMove, 2);
  } else if (opcode == "lop3" && decoder.take("b32")) {
    decoder.emit(lanewise([](u32 a, u32 b, u32 c, u32 table) { return look_up(a, b, c, table); }),
                 kU32, {kU32, kU32, kU32, kU32});
  } else {
    return false;
  }
  return true;
}

}  // namespace simulator
