// ld and st.
#include "decode/decoder.hpp"
#include "execute/access.hpp"
#include "execute/poison.hpp"

namespace simulator {
namespace {

template <class T>
T read_at(const u8* memory, std::size_t offset) {
  T value;
  std::memcpy(&value, memory + offset, sizeof(T));
  return value;
}

template <class T>
void write_at(u8* memory, std::size_t offset, T value) {
  std::memcpy(memory + offset, &value, sizeof(T));
}

template <class T>
[[gnu::noinline]] void poison_loaded(Warp& warp, const Instruction& instruction,
                                     const Access& access, int elements) {
  warp.tainted = true;
  warp.last_unwritten_load = &instruction;
  for_each_lane(access.lanes, [&](int lane) {
    for (int i = 0; i < elements; ++i) {
      const T unwritten = ~read_at<T>(access.written, access.offsets.words[lane] + i * sizeof(T));
      set_poisoned_bits(warp, instruction.out[i], lane,
                        to_word(unwritten) | poisoned_bits(warp, instruction.out[i], lane));
    }
  });
}

void check_reads(Warp& warp, const Instruction& instruction, const Access& access, u32 bytes) {
  const auto check = [&](u32 lanes) {
    warp.block->races.read(warp, instruction, lanes,
                           access.shared_offset + access.offsets.words[first_lane(lanes)], bytes);
  };
  if (access.uniform) return check(access.lanes);
  for_each_lane(access.lanes, [&](int lane) { check(1U << lane); });
}

template <class T, int kElements>
void load(Warp& warp, const Instruction& instruction) {
  for_each_region(warp, instruction, sizeof(T) * kElements, [&](const Access& access) {
    const u8* const data = access.data;
    const u8* const flags = access.written;
    T written = ~T{0};
    if (access.uniform && access.lanes == warp.mask) {
      for (int i = 0; i < kElements; ++i) {
        const std::size_t offset = access.offsets.words[0] + i * sizeof(T);
        alignas(32) Lanes<T> values;
        values.fill(to_word(read_at<T>(data, offset)));
        commit(warp, instruction.out[i], values);
        written &= read_at<T>(flags, offset);
      }
    } else {
      std::array<Word<T>*, kElements> targets;
      for (int i = 0; i < kElements; ++i) targets[i] = warp.write<Word<T>>(instruction.out[i]);
      for_each_lane(access.lanes, [&](int lane) {
        const std::size_t offset = access.offsets.words[lane];
        for (int i = 0; i < kElements; ++i) {
          targets[i][lane] = to_word(read_at<T>(data, offset + i * sizeof(T)));
          written &= read_at<T>(flags, offset + i * sizeof(T));
        }
      });
    }
    if (written != static_cast<T>(~T{0})) poison_loaded<T>(warp, instruction, access, kElements);
    if (access.space == Space::kShared)
      check_reads(warp, instruction, access, sizeof(T) * kElements);
  });
}

/// Storing the value that is already there is not a race, so all lanes may store one value.
template <class T>
void check_writes(Warp& warp, const Instruction& instruction, const Access& access, int elements) {
  for_each_lane(access.lanes, [&](int lane) {
    for (int i = 0; i < elements; ++i) {
      const u32 offset = access.offsets.words[lane] + i * sizeof(T);
      const T value = value_of<T>(warp, instruction.in[i + 1], lane);
      if (read_at<T>(access.data, offset) == value &&
          read_at<T>(access.written, offset) == static_cast<T>(~T{0}))
        continue;
      warp.block->races.write(warp, instruction, lane, access.shared_offset + offset, sizeof(T));
      write_at<T>(access.data, offset, value);
      write_at<T>(access.written, offset, ~T{0});
    }
  });
}

template <class T, int kElements>
void store(Warp& warp, const Instruction& instruction) {
  for_each_region(warp, instruction, sizeof(T) * kElements, [&](const Access& access) {
    if (access.space == Space::kParameter)
      fault(warp, instruction, first_lane(access.lanes), "a store to the kernel's parameters");
    if (access.space == Space::kShared) check_writes<T>(warp, instruction, access, kElements);
    if (access.space != Space::kLocal) warp.launch->idle_polls = warp.polls = 0;
    u8* const data = access.data;
    u8* const flags = access.written;
    for (int i = 0; i < kElements; ++i) {
      const Operand source = instruction.in[i + 1];
      const Word<T>* values = warp.read<Word<T>>(source);
      for_each_lane(access.lanes, [&](int lane) {
        const std::size_t offset = access.offsets.words[lane] + i * sizeof(T);
        write_at<T>(data, offset, values[lane]);
        write_at<T>(flags, offset, ~T{0});
      });
      for_each_lane(access.lanes & warp.poison_of(source), [&](int lane) {
        write_at<T>(flags, access.offsets.words[lane] + i * sizeof(T),
                    ~poisoned_bits(warp, source, lane));
      });
    }
  });
}

template <class T>
Handler handler(bool stores, std::size_t elements) {
  using U = std::make_unsigned_t<T>;
  if (elements == 1) return stores ? store<U, 1> : load<T, 1>;
  if (elements == 2) return stores ? store<U, 2> : load<T, 2>;
  return stores ? store<U, 4> : load<T, 4>;
}

Handler handler(Type type, bool stores, std::size_t elements) {
  const auto choose = [&]<class T>(T) { return handler<T>(stores, elements); };
  if (type.bytes == 1) return by_sign<s8, u8>(type, choose);
  return type.bytes == 2 ? by_sign<s16, u16>(type, choose) : by_width(type, choose);
}

}  // namespace

Instruction memory_instruction(Decoder& decoder, std::size_t address) {
  Instruction instruction{.poison = Poison::kMemory, .space = decoder.take_space()};
  instruction.synchronising =
      !decoder.take_any({"volatile", "relaxed", "acquire", "release", "acq_rel"}).empty();
  decoder.take_any({"cta", "gpu", "sys"});
  const Argument& argument = decoder.argument(address);
  if (argument.kind != Argument::Kind::kAddress || argument.name.empty()) throw Unknown();
  instruction.offset = static_cast<s32>(argument.bits);
  const Symbol symbol = decoder.builder.find(argument.name);
  if (symbol.kind == Symbol::Kind::kVariable) {
    instruction.space = symbol.space;
    instruction.in[0] = decoder.builder.constant(symbol.value, kU64);
  } else {
    instruction.in[0] = symbol.operand;
  }
  return instruction;
}

bool decode_load_or_store(Decoder& decoder) {
  const bool stores = decoder.opcode == "st";
  if (!stores && decoder.opcode != "ld" && decoder.opcode != "ldu") return false;
  Instruction instruction = memory_instruction(decoder, stores ? 0 : 1);
  // Hints for the caches change no result.
  while (!decoder
              .take_any({"weak", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "L1::evict_first",
                         "L1::evict_last", "L1::no_allocate", "L2::64B", "L2::128B", "L2::256B"})
              .empty())
    continue;
  const Type type = decoder.take_type();
  const Argument& data = decoder.argument(stores ? 1 : 0);
  const std::string_view vector = decoder.take_any({"v2", "v4"});
  const std::size_t elements = vector.empty() ? 1 : vector[1] - '0';
  const std::vector<Argument> items = data.items.empty() ? std::vector{data} : data.items;
  if (items.size() != elements) throw Unknown();
  for (std::size_t i = 0; i < elements; ++i) {
    if (stores) {
      instruction.in[i + 1] = decoder.input(items[i], type);
    } else {
      instruction.out[i] = decoder.output(items[i], type);
    }
  }
  instruction.run = handler(type, stores, elements);
  if (stores && instruction.space != Space::kLocal) instruction.flow = Flow::kStore;
  if (!stores && instruction.synchronising) {
    instruction.flow = Flow::kPoll;
    decoder.builder.kernel.polls |= instruction.space != Space::kShared;
  }
  decoder.emit(instruction);
  return true;
}

}  // namespace simulator
