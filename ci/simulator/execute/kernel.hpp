// A kernel in the form that the interpreter runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ptx/syntax.hpp"

namespace simulator {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

inline constexpr int kLanes = 32;
inline constexpr u32 kAllLanes = ~u32{0};

/// A register of up to 32 bits in all lanes. One of 64 bits takes two rows. A predicate is a mask
/// of lanes in the first word.
struct alignas(64) Row {
  std::array<u32, kLanes> words;
};

/// The byte offset of a row, with flags in its low bits. Zero stands for no operand.
struct Operand {
  static constexpr u32 kConstant = 1, kWide = 2, kPredicate = 4, kFlags = 127;

  u32 bits = 0;

  static Operand at(std::size_t row, u32 flags) {
    return {static_cast<u32>(row * sizeof(Row)) | flags};
  }
  u32 row() const { return bits / sizeof(Row); }
  u32 flags() const { return bits & kFlags; }
  bool is_constant() const { return (bits & kConstant) != 0; }
  bool is_wide() const { return (bits & kWide) != 0; }
  bool is_predicate() const { return (bits & kPredicate) != 0; }
  bool is_register() const { return bits != 0 && !is_constant(); }
  explicit operator bool() const { return bits != 0; }
};

/// Rows below kFirstRow are the poison rules' working space: six wide registers after row zero.
inline constexpr u32 kFirstRow = 13;

/// What the warp's loop has to do beside calling an instruction's handler.
enum class Flow : u8 {
  kPlain,
  kModal,  ///< Has a guard or a rounding mode.
  kStore,  ///< Other warps may go first.
  kPoll,   ///< A load or an atomic operation, which may be part of a spin.
  kCollective,
  kWarpBarrier,
  kBlockBarrier,
  kBranch,
  kExit,
  kLabel,
  kPhase,
};

/// How the poison of unwritten memory gets from an instruction's inputs to its outputs.
enum class Poison : u8 {
  kSpread,  ///< Any poisoned bit poisons all of the result.
  kMove,    ///< Bits move with the data. Inputs from `data_inputs` on say where to.
  kCarry,   ///< Poison spreads towards the high bits.
  kSum,     ///< Like kCarry, but no farther than a carry can get.
  kProduct,
  kAnd,
  kOr,
  kXor,
  kSelect,
  kEquality,
  kBallot,
  kAll,
  kAny,
  kAcrossLanes,  ///< A poisoned lane poisons the result of all members.
  kMemory,       ///< Input 0 is an address. The handler sees to the data.
  kControl,      ///< No input may be poisoned.
};

struct Warp;
struct Instruction;
using Handler = void (*)(Warp&, const Instruction&);

struct Instruction {
  static constexpr u32 kNowhere = ~u32{0};

  Handler run = nullptr;
  Flow flow = Flow::kPlain;
  Poison poison = Poison::kSpread;
  u8 data_inputs = 1;
  Space space = Space::kGeneric;
  bool guard_negated = false;
  bool synchronising = false;  ///< A volatile or atomic access. Two of these do not race.
  u16 float_mode = 0;          ///< Bits of MXCSR.
  std::array<Operand, 4> out{};
  std::array<Operand, 5> in{};  ///< A collective instruction has its member mask last.
  Operand guard;
  s32 offset = 0;       ///< An address's offset, a branch's target, or a phase's number.
  u32 join = kNowhere;  ///< Where the lanes that part at this branch meet again.
  u32 ordinal = 0;      ///< The number of PTX instructions before this one.
  u32 statement = 0;    ///< An index into Kernel::statements.

  Operand members() const { return in.back(); }
};

/// A variable's place in the memory of a block or of a thread.
struct Slot {
  u32 offset = 0, bytes = 0;
};

/// Variable k of shared or local memory has the address k << kSlotShift, far from all others.
inline constexpr int kSlotShift = 20;
inline constexpr u32 kDynamicSlot = 1;

struct Position;
using SpecialRegister = u32 (*)(const Position&, u32 lane);

struct Kernel {
  std::string name;  ///< Demangled.
  std::vector<Instruction> code;
  std::vector<std::string_view> statements;
  std::vector<Row> constants;
  u32 rows = kFirstRow;
  std::vector<std::pair<Operand, SpecialRegister>> special_registers;
  std::vector<Slot> parameters, shared{2}, local{1};
  u32 parameter_bytes = 0, shared_bytes = 0, local_bytes = 0;
  u32 max_threads = 0;
  std::vector<std::string> phases{""};
  bool polls = false;  ///< Whether a block may wait for another.
};

}  // namespace simulator
