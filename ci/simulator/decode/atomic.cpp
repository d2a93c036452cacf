// atom and red.
#include <algorithm>

#include "decode/decoder.hpp"
#include "execute/access.hpp"
#include "execute/poison.hpp"

namespace simulator {
namespace {

/// `F` makes the new value of the old one and the two operands.
template <class T, class F, bool kKeepsOld>
void update(Warp& warp, const Instruction& instruction, const Access& access, int lane) {
  using W = Word<T>;
  const u32 offset = access.offsets.words[lane];
  W old = 0, written = 0;
  std::memcpy(&old, access.data + offset, sizeof(W));
  std::memcpy(&written, access.written + offset, sizeof(W));
  const W value = to_word<T>(F{}(from_word<T>(old), value_of<T>(warp, instruction.in[1], lane),
                                 value_of<T>(warp, instruction.in[2], lane)));
  const bool poisoned =
      (kKeepsOld && written != ~W{0}) ||
      has_lane(warp.poison_of(instruction.in[1]) | warp.poison_of(instruction.in[2]), lane);
  std::memcpy(access.data + offset, &value, sizeof(W));
  std::memset(access.written + offset, poisoned ? 0 : 0xff, sizeof(W));
  if (value != old) warp.launch->idle_polls = warp.polls = 0;
  if (access.space == Space::kShared)
    warp.block->races.write(warp, instruction, lane, access.shared_offset + offset, sizeof(W));

  warp.write<W>(instruction.out[0])[lane] = old;
  if (written != ~W{0}) {
    warp.tainted = true;
    warp.last_unwritten_load = &instruction;
  }
  if (warp.tainted) set_poisoned_bits(warp, instruction.out[0], lane, ~written);
}

template <class T, bool kKeepsOld = true, class F>
Handler atomically(F /*function*/) {
  return [](Warp& warp, const Instruction& instruction) {
    // The order of the lanes is not defined, so it varies.
    const u32 later = ~(kAllLanes << warp.launch->random() % kLanes);
    for_each_region(warp, instruction, sizeof(T), [&](const Access& access) {
      if (access.space != Space::kGlobal && access.space != Space::kShared)
        fault(warp, instruction, first_lane(access.lanes), "an atomic operation on private memory");
      for (const u32 lanes : {access.lanes & ~later, access.lanes & later})
        for_each_lane(lanes,
                      [&](int lane) { update<T, F, kKeepsOld>(warp, instruction, access, lane); });
    });
  };
}

template <class T>
Handler addition() {
  return atomically<T>([](T old, T a, T) { return old + a; });
}

template <class T>
Handler extremum(std::string_view operation) {
  if (operation == "min") return atomically<T>([](T old, T a, T) { return std::min(old, a); });
  return atomically<T>([](T old, T a, T) { return std::max(old, a); });
}

template <class T>
Handler on_bits(std::string_view operation) {
  if (operation == "add") return addition<T>();
  if (operation == "and") return atomically<T>([](T old, T a, T) { return old & a; });
  if (operation == "or") return atomically<T>([](T old, T a, T) { return old | a; });
  if (operation == "xor") return atomically<T>([](T old, T a, T) { return old ^ a; });
  if (operation == "exch") return atomically<T, false>([](T, T a, T) { return a; });
  if (operation == "cas") return atomically<T>([](T old, T a, T b) { return old == a ? b : old; });
  if (operation == "inc")
    return atomically<T>([](T old, T a, T) { return old >= a ? 0 : old + 1; });
  if (operation == "dec")
    return atomically<T>([](T old, T a, T) { return old == 0 || old > a ? a : old - 1; });
  throw Unknown();
}

Handler handler(Type type, std::string_view operation) {
  if (type.bytes < 4) throw Unknown();
  if (type.is_float()) {
    if (operation != "add") throw Unknown();
    return type.bytes == 8 ? addition<double>() : addition<float>();
  }
  if (operation != "min" && operation != "max")
    return by_width(type, [&]<class T>(T) { return on_bits<T>(operation); });
  const auto choose = [&]<class T>(T) { return extremum<T>(operation); };
  return type.bytes == 8 ? by_sign<s64, u64>(type, choose) : by_sign<s32, u32>(type, choose);
}

}  // namespace

bool decode_atomic(Decoder& decoder) {
  if (decoder.opcode != "atom" && decoder.opcode != "red") return false;
  const std::size_t address = decoder.opcode == "atom" ? 1 : 0;
  Instruction instruction = memory_instruction(decoder, address);
  const Type type = decoder.take_type();
  const std::string_view operation =
      decoder.take_any({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
  instruction.run = handler(type, operation);
  instruction.flow = Flow::kPoll;
  instruction.synchronising = true;
  instruction.in[1] = decoder.input(address + 1, type);
  if (operation == "cas") instruction.in[2] = decoder.input(address + 2, type);
  instruction.out[0] = address == 1 ? decoder.output(0, type) : decoder.builder.new_register(type);
  decoder.emit(instruction);
  return true;
}

}  // namespace simulator
