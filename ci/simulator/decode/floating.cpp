// Floating-point arithmetic. IEEE operations are the host's own.
#include <algorithm>
#include <cmath>

#include "decode/decoder.hpp"

namespace simulator {
namespace {

/// Imitates an approximate instruction: of the two floats around `exact`, it takes the odd one.
/// That is within an ulp and has no bias, but half of the time it is not the nearest.
float round_to_odd(double exact) {
  constexpr u64 kDropped = (u64{1} << 29) - 1;
  const auto bits = std::bit_cast<u64>(exact);
  return static_cast<float>(
      std::bit_cast<double>((bits | ((bits & kDropped) + kDropped)) & ~kDropped));
}

/// The approximations in double precision with .ftz give only the upper word.
double upper_word(double exact) {
  return std::bit_cast<double>(std::bit_cast<u64>(exact) >> 32 << 32);
}

// `minimum` and `maximum` ignore a NaN operand, and put -0 below +0.
template <class T>
T minimum(T a, T b) {
  if (a == b) return from_word<T>(to_word(a) | to_word(b));
  return a < b || std::isnan(b) ? a : b;
}

template <class T>
T maximum(T a, T b) {
  if (a == b) return from_word<T>(to_word(a) & to_word(b));
  return a > b || std::isnan(b) ? a : b;
}

struct Operation {
  Handler run;
  int inputs;
};

template <class T>
Operation exact_operation(std::string_view opcode) {
  if (opcode == "add") return {lanewise([](T a, T b) { return a + b; }), 2};
  if (opcode == "sub") return {lanewise([](T a, T b) { return a - b; }), 2};
  if (opcode == "mul") return {lanewise([](T a, T b) { return a * b; }), 2};
  if (opcode == "div") return {lanewise([](T a, T b) { return a / b; }), 2};
  if (opcode == "fma" || opcode == "mad")
    return {lanewise([](T a, T b, T c) { return std::fma(a, b, c); }), 3};
  if (opcode == "min") return {lanewise([](T a, T b) { return minimum(a, b); }), 2};
  if (opcode == "max") return {lanewise([](T a, T b) { return maximum(a, b); }), 2};
  if (opcode == "copysign") return {lanewise([](T a, T b) { return std::copysign(b, a); }), 2};
  if (opcode == "sqrt") return {lanewise([](T a) { return std::sqrt(a); }), 1};
  if (opcode == "rcp") return {lanewise([](T a) { return 1 / a; }), 1};
  if (opcode == "neg") return {lanewise([](T a) { return -a; }), 1};
  if (opcode == "abs") return {lanewise([](T a) { return std::abs(a); }), 1};
  throw Unknown();
}

template <Apply kApply, class F>
Operation approximate(F /*function*/) {
  return {lanewise<kApply>([](float a) { return round_to_odd(F{}(a)); }), 1};
}

Operation approximate_float(std::string_view opcode) {
  constexpr Apply kFast = Apply::kToAll, kSlow = Apply::kToActive;
  if (opcode == "div")
    return {lanewise([](float a, float b) { return round_to_odd(double{a} / b); }), 2};
  if (opcode == "rcp") return approximate<kFast>([](double a) { return 1 / a; });
  if (opcode == "sqrt") return approximate<kFast>([](double a) { return std::sqrt(a); });
  if (opcode == "rsqrt") return approximate<kFast>([](double a) { return 1 / std::sqrt(a); });
  if (opcode == "ex2") return approximate<kSlow>([](double a) { return std::exp2(a); });
  if (opcode == "lg2") return approximate<kSlow>([](double a) { return std::log2(a); });
  if (opcode == "sin") return approximate<kSlow>([](double a) { return std::sin(a); });
  if (opcode == "cos") return approximate<kSlow>([](double a) { return std::cos(a); });
  if (opcode == "tanh") return approximate<kSlow>([](double a) { return std::tanh(a); });
  throw Unknown();
}

Operation approximate_double(std::string_view opcode, bool flushes) {
  if (opcode == "rcp" && flushes)
    return {lanewise([](double a) { return upper_word(1 / upper_word(a)); }), 1};
  if (opcode != "rsqrt") throw Unknown();
  if (flushes)
    return {lanewise([](double a) { return upper_word(1 / std::sqrt(upper_word(a))); }), 1};
  return {lanewise([](double a) { return std::sqrt(1 / a); }), 1};
}

bool is_arithmetic(std::string_view opcode) {
  constexpr std::array kOpcodes{"add", "sub",      "mul",  "div", "fma", "mad", "min",
                                "max", "copysign", "sqrt", "rcp", "neg", "abs", "rsqrt",
                                "ex2", "lg2",      "sin",  "cos", "tanh"};
  return std::ranges::find(kOpcodes, opcode) != kOpcodes.end();
}

}  // namespace

bool decode_floating(Decoder& decoder) {
  if (!is_arithmetic(decoder.opcode)) return false;
  const auto type = type_named(decoder.take_any({"f32", "f64"}));
  if (!type) return false;
  Operation operation{};
  if (decoder.take_any({"approx", "full"}).empty()) {
    operation = type->bytes == 4 ? exact_operation<float>(decoder.opcode)
                                 : exact_operation<double>(decoder.opcode);
  } else {
    operation = type->bytes == 4 ? approximate_float(decoder.opcode)
                                 : approximate_double(decoder.opcode, decoder.take("ftz"));
  }
  decoder.take_float_mode();
  Instruction instruction{.run = operation.run};
  for (int i = 0; i < operation.inputs; ++i) instruction.in[i] = decoder.input(i + 1, *type);
  if (decoder.argument_count() != operation.inputs + 1U) throw Unknown();
  emit_float_result(decoder, *type, instruction);
  return true;
}

void emit_float_result(Decoder& decoder, Type type, Instruction instruction) {
  if (decoder.take("sat")) {
    const Handler saturate = by_float_type(type, []<class T>(T) {
      return lanewise([](T a) -> T { return a > 0 ? std::min<T>(a, 1) : 0; });
    });
    instruction = {.run = saturate, .in = {decoder.compute(type, instruction)}};
  }
  instruction.out[0] = decoder.output(0, type);
  decoder.emit(instruction);
}

}  // namespace simulator
