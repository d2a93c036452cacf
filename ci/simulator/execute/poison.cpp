#include "execute/poison.hpp"

#include <fmt/format.h>

#include <cstring>

namespace simulator {
namespace {

constexpr u64 kAllBits = ~u64{0};
constexpr u64 kLargestTable = 1 << 16;  // In bytes.

u64 value_bits(const Warp& warp, Operand operand, int lane) {
  if (operand.is_predicate()) return warp.predicate(operand) >> lane & 1;
  return operand.is_wide() ? warp.read<u64>(operand)[lane] : warp.read<u32>(operand)[lane];
}

u32 poisoned_inputs(const Warp& warp, const Instruction& instruction, std::size_t from = 0) {
  u32 lanes = 0;
  for (std::size_t i = from; i < instruction.in.size(); ++i)
    lanes |= warp.poison_of(instruction.in[i]);
  return lanes & warp.mask;
}

void poison_wholly(Warp& warp, Operand output, u32 lanes) {
  const Row mask = expand(lanes);
  Row* bits = &warp.poisoned_bits[output.row()];
  if (output.is_wide()) {
    for (int lane = 0; lane < kLanes; ++lane)
      reinterpret_cast<s64*>(bits)[lane] |= static_cast<s32>(mask.words[lane]);
  } else {
    for (int lane = 0; lane < kLanes; ++lane) bits->words[lane] |= mask.words[lane];
  }
  warp.poisoned_lanes[output.row()] |= lanes;
}

/// Poisons the outputs in `lanes`, and cleans them in the other active lanes.
void set_outputs(Warp& warp, const Instruction& instruction, u32 lanes) {
  for (const Operand output : instruction.out) {
    if (!output) break;
    warp.poisoned_lanes[output.row()] &= ~warp.mask;
    poison_wholly(warp, output, lanes);
  }
}

/// The poison of one lane's result, under the rules that look at values.
u64 result_poison(const Warp& warp, const Instruction& instruction, int lane) {
  const u64 a = value_bits(warp, instruction.in[0], lane);
  const u64 b = value_bits(warp, instruction.in[1], lane);
  const u64 poison_a = poisoned_bits(warp, instruction.in[0], lane);
  const u64 poison_b = poisoned_bits(warp, instruction.in[1], lane);
  const u64 either = poison_a | poison_b;
  switch (instruction.poison) {
    case Poison::kAnd:
      return either & (a | poison_a) & (b | poison_b);
    case Poison::kOr:
      return either & (~a | poison_a) & (~b | poison_b);
    case Poison::kSum:
      return either | (((a & ~poison_a) + (b & ~poison_b)) ^ ((a | poison_a) + (b | poison_b)));
    case Poison::kProduct:
      if (const u64 most_a = a | poison_a, most_b = b | poison_b; (most_a | most_b) >> 31 == 0)
        return std::bit_ceil(most_a * most_b + 1) - 1;
      [[fallthrough]];
    case Poison::kCarry:
      return either | -either;
    case Poison::kSelect:
      if (poisoned_bits(warp, instruction.in[2], lane) != 0) return either | (a ^ b);
      return value_bits(warp, instruction.in[2], lane) != 0 ? poison_a : poison_b;
    case Poison::kEquality: {
      const u64 width = kAllBits >> (64 - 8 * instruction.offset);
      return static_cast<u64>((either & width) != 0 && ((a ^ b) & ~either & width) == 0);
    }
    default:
      return either;
  }
}

Operand scratch(int number, Operand like) {
  return Operand::at(1 + 2 * number, like.flags() & ~Operand::kConstant);
}

/// Runs the instruction itself on the poison of its data.
void move_poison(Warp& warp, const Instruction& instruction) {
  const u32 misdirected = poisoned_inputs(warp, instruction, instruction.data_inputs);
  Instruction twin = instruction;
  int used = 0;
  for (int i = 0; i < instruction.data_inputs; ++i) {
    const Operand input = instruction.in[i];
    twin.in[i] = scratch(used++, input);
    std::memset(warp.write<u8>(twin.in[i]), 0, 2 * sizeof(Row));
    for_each_lane(warp.poison_of(input), [&](int lane) {
      const u64 bits = poisoned_bits(warp, input, lane);
      if (input.is_wide()) {
        warp.write<u64>(twin.in[i])[lane] = bits;
      } else {
        warp.write<u32>(twin.in[i])[lane] = bits;
      }
    });
  }
  for (Operand& output : twin.out) {
    if (output) output = scratch(used++, output);
  }
  twin.run(warp, twin);
  set_outputs(warp, instruction, misdirected);
  for (std::size_t i = 0; i < twin.out.size() && twin.out[i]; ++i) {
    if (twin.out[i].is_predicate()) continue;  // A shuffle's predicate does not depend on the data.
    for_each_lane(warp.mask & ~misdirected, [&](int lane) {
      const u64 bits = value_bits(warp, twin.out[i], lane);
      if (bits != 0) set_poisoned_bits(warp, instruction.out[i], lane, bits);
    });
  }
}

void pool_poison(Warp& warp, const Instruction& instruction) {
  const u32 poisoned = poisoned_inputs(warp, instruction);
  const u32 votes = warp.predicate(instruction.in[0]);
  for_each_lane(warp.mask, [&](int lane) {
    const u32 members = warp.read<u32>(instruction.members())[lane] & warp.mask;
    const u32 sure = members & ~poisoned;
    const bool decided = sure == members ||
                         (instruction.poison == Poison::kAny && (votes & sure) != 0) ||
                         (instruction.poison == Poison::kAll && (~votes & sure) != 0);
    const u64 bits = instruction.poison == Poison::kBallot ? members & poisoned : kAllBits;
    for (const Operand output : instruction.out) {
      if (output) set_poisoned_bits(warp, output, lane, decided ? 0 : bits);
    }
  });
}

/// A load from a small table may have a poisoned index, and then has a poisoned result.
void check_address(Warp& warp, const Instruction& instruction) {
  const u32 lanes = warp.poison_of(instruction.in[0]) & warp.mask;
  for_each_lane(lanes, [&](int lane) {
    if (instruction.in[1] || poisoned_bits(warp, instruction.in[0], lane) >= kLargestTable)
      report_poison(warp, instruction, 1U << lane, "an address");
  });
  if (lanes != 0) set_outputs(warp, instruction, lanes);
}

}  // namespace

u64 poisoned_bits(const Warp& warp, Operand operand, int lane) {
  if (!has_lane(warp.poison_of(operand), lane)) return 0;
  if (operand.is_predicate()) return 1;
  const Row* row = &warp.poisoned_bits[operand.row()];
  return operand.is_wide() ? reinterpret_cast<const u64*>(row)[lane] : row->words[lane];
}

void set_poisoned_bits(Warp& warp, Operand operand, int lane, u64 bits) {
  Row* row = &warp.poisoned_bits[operand.row()];
  if (operand.is_wide()) {
    reinterpret_cast<u64*>(row)[lane] = bits;
  } else {
    bits = row->words[lane] = operand.is_predicate() ? bits & 1 : bits;
  }
  u32& lanes = warp.poisoned_lanes[operand.row()];
  lanes = (lanes & ~(1U << lane)) | static_cast<u32>(bits != 0) << lane;
}

void report_poison(const Warp& warp, const Instruction& instruction, u32 lanes,
                   std::string_view use) {
  fault(warp, instruction, first_lane(lanes),
        fmt::format("unwritten memory decides {}; the warp last read some with \"{}\"", use,
                    warp.launch->kernel.statements[warp.last_unwritten_load->statement]));
}

void propagate_poison(Warp& warp, const Instruction& instruction) {
  const u32 poisoned = poisoned_inputs(warp, instruction);
  if (const u32 lanes = warp.poison_of(instruction.members()) & warp.mask;
      lanes != 0 && instruction.flow == Flow::kCollective)
    report_poison(warp, instruction, lanes, "a member mask");
  switch (instruction.poison) {
    case Poison::kSpread:
      return set_outputs(warp, instruction, poisoned);
    case Poison::kMove:
      return move_poison(warp, instruction);
    case Poison::kBallot:
    case Poison::kAll:
    case Poison::kAny:
    case Poison::kAcrossLanes:
      return pool_poison(warp, instruction);
    case Poison::kMemory:
      return check_address(warp, instruction);
    case Poison::kControl:
      report_poison(warp, instruction, poisoned, "a barrier");
    default:
      for_each_lane(poisoned, [&](int lane) {
        set_poisoned_bits(warp, instruction.out[0], lane, result_poison(warp, instruction, lane));
      });
      warp.poisoned_lanes[instruction.out[0].row()] &= ~warp.mask | poisoned;
  }
}

}  // namespace simulator
