#include "decode/decoder.hpp"

#include <algorithm>

namespace simulator {
namespace {

u64 number_bits(const Argument& number, Type type) {
  if (type.is_float() && type.bytes == 4 && number.kind == Argument::Kind::kDouble)
    return to_word(static_cast<float>(from_word<double>(number.bits)));
  if (type.is_float() && type.bytes == 8 && number.kind == Argument::Kind::kFloat)
    return to_word(static_cast<double>(from_word<float>(number.bits)));
  return number.bits;
}

}  // namespace

Decoder::Decoder(Builder& builder, const Statement& statement)
    : builder(builder), statement_(statement) {
  std::string_view rest = statement.name;
  for (std::size_t dot = 0; (dot = rest.rfind('.')) != std::string_view::npos;) {
    modifiers_.insert(modifiers_.begin(), rest.substr(dot + 1));
    rest = rest.substr(0, dot);
  }
  opcode = rest;
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::string_view Decoder::take_any(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view modifier : modifiers) {
    if (take(modifier)) return modifier;
  }
  return {};
}

Type Decoder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = type_named(modifier); type && take(modifier)) return *type;
  }
  throw Unknown();
}

Space Decoder::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto space = space_named(modifier); space && take(modifier)) return *space;
  }
  return Space::kGeneric;
}

void Decoder::take_float_mode() {
  const std::string_view rounding = take_any({"rn", "rz", "rm", "rp"});
  if (rounding == "rz") float_mode_ |= _MM_ROUND_TOWARD_ZERO;
  if (rounding == "rm") float_mode_ |= _MM_ROUND_DOWN;
  if (rounding == "rp") float_mode_ |= _MM_ROUND_UP;
  if (take("ftz")) float_mode_ |= _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
}

const Argument& Decoder::argument(std::size_t index) const {
  if (index >= argument_count()) throw Unknown();
  return statement_.arguments[index];
}

Operand Decoder::input(const Argument& argument, Type type) {
  if (argument.kind == Argument::Kind::kList || argument.kind == Argument::Kind::kAddress)
    throw Unknown();
  if (argument.kind != Argument::Kind::kName)
    return builder.constant(number_bits(argument, type), type);
  const Symbol symbol = builder.find(argument.name);
  if (symbol.kind == Symbol::Kind::kVariable)
    return builder.constant(symbol.value + argument.bits, type);
  if (symbol.kind != Symbol::Kind::kRegister) throw Unknown();
  // A store or a conversion may take the low part of a wider register.
  if (symbol.operand.is_wide() && type.bytes < 8) {
    return compute(kU32, {.run = lanewise([](u64 a) { return static_cast<u32>(a); }),
                          .poison = Poison::kMove,
                          .in = {symbol.operand}});
  }
  if (symbol.operand.flags() != Builder::flags_of(type)) throw Unknown();
  if (!argument.negated) return symbol.operand;
  Instruction negation = predicate_logic("not");
  negation.in = {symbol.operand};
  return compute(kPred, negation);
}

Operand Decoder::output(const Argument& argument, Type type) {
  if (argument.kind != Argument::Kind::kName) throw Unknown();
  if (argument.name == "_") return builder.new_register(type);
  const Symbol symbol = builder.find(argument.name);
  if (symbol.kind != Symbol::Kind::kRegister) throw Unknown();
  if (symbol.operand.flags() == Builder::flags_of(type)) return symbol.operand;
  // A load or a conversion may extend its result into a wider register.
  if (!symbol.operand.is_wide() || type.is_predicate()) throw Unknown();
  const Operand narrow = builder.new_register(type);
  extensions_.push_back(
      {.run = by_sign<s32, u32>(type,
                                []<class T>(T) { return lanewise([](T a) -> u64 { return a; }); }),
       .poison = Poison::kMove,
       .out = {symbol.operand},
       .in = {narrow}});
  return narrow;
}

void Decoder::emit(Instruction instruction) {
  instruction.float_mode |= float_mode_;
  if (const auto& guard = statement_.guard) {
    instruction.guard = builder.find(guard->name).operand;
    instruction.guard_negated = guard->negated;
  }
  if (instruction.flow == Flow::kPlain && (instruction.guard || instruction.float_mode != 0))
    instruction.flow = Flow::kModal;
  builder.emit(instruction);
}

void Decoder::emit(Handler run, Type result, std::initializer_list<Type> inputs, Poison poison,
                   u8 data_inputs) {
  if (argument_count() != inputs.size() + 1) throw Unknown();
  Instruction instruction{.run = run, .poison = poison, .data_inputs = data_inputs};
  for (std::size_t i = 0; i < inputs.size(); ++i)
    instruction.in[i] = input(i + 1, inputs.begin()[i]);
  instruction.out[0] = output(0, result);
  emit(instruction);
}

Operand Decoder::compute(Type result, Instruction instruction) {
  instruction.out[0] = builder.new_register(result);
  emit(instruction);
  return instruction.out[0];
}

void Decoder::finish() {
  if (!modifiers_.empty()) throw Unknown();
  for (const Instruction& extension : extensions_) emit(extension);
}

}  // namespace simulator
