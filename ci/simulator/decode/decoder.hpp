#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "decode/builder.hpp"
#include "execute/lanes.hpp"

namespace simulator {

inline constexpr Type kPred{'p', 4}, kU32{'u', 4}, kU64{'u', 8};

/// Turns one PTX instruction into one or a few of the interpreter's. Whatever it cannot make sense
/// of, a modifier that nobody took included, throws Unknown.
class Decoder {
 public:
  Decoder(Builder& builder, const Statement& statement);

  Builder& builder;
  std::string_view opcode;

  bool take(std::string_view modifier);
  /// Takes whichever of `modifiers` is present and returns it, or returns an empty string.
  std::string_view take_any(std::initializer_list<std::string_view> modifiers);
  Type take_type();
  Space take_space();
  /// Takes .rn, .rz, .rm, .rp and .ftz, for all that is emitted from here on.
  void take_float_mode();

  std::size_t argument_count() const { return statement_.arguments.size(); }
  const Argument& argument(std::size_t index) const;
  Operand input(const Argument& argument, Type type);
  Operand output(const Argument& argument, Type type);
  Operand input(std::size_t index, Type type) { return input(argument(index), type); }
  Operand output(std::size_t index, Type type) { return output(argument(index), type); }

  void emit(Instruction instruction);
  /// For the usual form: one result, and then inputs of the given types.
  void emit(Handler run, Type result, std::initializer_list<Type> inputs,
            Poison poison = Poison::kSpread, u8 data_inputs = 1);
  /// Emits the instruction with a new register for its result, and returns that.
  Operand compute(Type result, Instruction instruction);
  void finish();

 private:
  const Statement& statement_;
  std::vector<std::string_view> modifiers_;
  std::vector<Instruction> extensions_;
  u16 float_mode_ = 0;
};

// Each returns false if the opcode is not of its family.
bool decode_integer(Decoder& decoder);
bool decode_bits(Decoder& decoder);
bool decode_floating(Decoder& decoder);
bool decode_comparison(Decoder& decoder);
bool decode_move(Decoder& decoder);
bool decode_load_or_store(Decoder& decoder);
bool decode_atomic(Decoder& decoder);
bool decode_collective(Decoder& decoder);
bool decode_barrier(Decoder& decoder);

/// The handler of and, or, xor or not on predicates, with its rule for poison.
Instruction predicate_logic(std::string_view operation);

/// Emits an instruction whose result goes to argument 0, clamped to [0, 1] if there is a .sat.
void emit_float_result(Decoder& decoder, Type type, Instruction instruction);

/// Takes the memory order and the scope, and sets the space and the address from an argument.
Instruction memory_instruction(Decoder& decoder, std::size_t address);

template <class Signed, class Unsigned, class F>
Handler by_sign(Type type, F choose) {
  return type.is_signed() ? choose(Signed{}) : choose(Unsigned{});
}

/// These call `choose` with a value of the C++ type that matches.
template <class F>
Handler by_integer_type(Type type, F choose) {
  if (type.is_float() || type.is_predicate() || type.bytes == 1) throw Unknown();
  if (type.bytes == 2) return by_sign<s16, u16>(type, choose);
  return type.bytes == 4 ? by_sign<s32, u32>(type, choose) : by_sign<s64, u64>(type, choose);
}

template <class F>
Handler by_width(Type type, F choose) {
  return type.bytes == 8 ? choose(u64{}) : choose(u32{});
}

template <class F>
Handler by_float_type(Type type, F choose) {
  if (!type.is_float()) throw Unknown();
  return type.bytes == 8 ? choose(double{}) : choose(float{});
}

}  // namespace simulator
