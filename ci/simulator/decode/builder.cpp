#include "decode/builder.hpp"

#include <algorithm>

#include "execute/warp.hpp"

namespace simulator {
namespace {

template <int kAxis>
u32 coordinate(u64 index, const std::array<u32, 3>& extent) {
  for (int axis = 0; axis < kAxis; ++axis) index /= extent[axis];
  return index % extent[kAxis];
}

template <int kAxis>
u32 thread_index(const Position& at, u32 lane) {
  const u32 thread = at.warp * kLanes + lane;
  if (kAxis == 0 && thread < at.shape->block[0]) return thread;
  return coordinate<kAxis>(thread, at.shape->block);
}

template <int kAxis>
u32 block_index(const Position& at, u32 /*lane*/) {
  if (kAxis == 0 && at.block < at.shape->grid[0]) return at.block;
  return coordinate<kAxis>(at.block, at.shape->grid);
}

SpecialRegister special_register(std::string_view name) {
  static const std::map<std::string_view, SpecialRegister> kSpecial{
      {"%tid.x", thread_index<0>},
      {"%tid.y", thread_index<1>},
      {"%tid.z", thread_index<2>},
      {"%ctaid.x", block_index<0>},
      {"%ctaid.y", block_index<1>},
      {"%ctaid.z", block_index<2>},
      {"%ntid.x", [](const Position& at, u32) { return at.shape->block[0]; }},
      {"%ntid.y", [](const Position& at, u32) { return at.shape->block[1]; }},
      {"%ntid.z", [](const Position& at, u32) { return at.shape->block[2]; }},
      {"%nctaid.x", [](const Position& at, u32) { return at.shape->grid[0]; }},
      {"%nctaid.y", [](const Position& at, u32) { return at.shape->grid[1]; }},
      {"%nctaid.z", [](const Position& at, u32) { return at.shape->grid[2]; }},
      {"%dynamic_smem_size",
       [](const Position& at, u32) { return at.shape->dynamic_shared_bytes; }},
      {"%warpid", [](const Position& at, u32) { return at.warp; }},
      {"%laneid", [](const Position&, u32 lane) { return lane; }},
      {"%lanemask_eq", [](const Position&, u32 lane) { return 1U << lane; }},
      {"%lanemask_lt", [](const Position&, u32 lane) { return ~(kAllLanes << lane); }},
      {"%lanemask_le", [](const Position&, u32 lane) { return ~(~1U << lane); }},
      {"%lanemask_ge", [](const Position&, u32 lane) { return kAllLanes << lane; }},
      {"%lanemask_gt", [](const Position&, u32 lane) { return ~1U << lane; }}};
  const auto found = kSpecial.find(name);
  return found == kSpecial.end() ? nullptr : found->second;
}

u32 round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

}  // namespace

u32 Builder::flags_of(Type type) {
  if (type.is_predicate()) return Operand::kPredicate;
  return type.bytes == 8 ? Operand::kWide : 0;
}

Operand Builder::constant(u64 bits, Type type) {
  if (type.is_predicate()) bits = bits != 0 ? kAllLanes : 0;
  bits &= ~u64{0} >> (64 - 8 * type.bytes);
  Operand& operand = constants_[{bits, flags_of(type)}];
  if (operand) return operand;
  operand = Operand::at(kernel.constants.size(), flags_of(type) | Operand::kConstant);
  Row row;
  for (int i = 0; i < kLanes; ++i) row.words[i] = operand.is_wide() ? bits >> 32 * (i % 2) : bits;
  kernel.constants.insert(kernel.constants.end(), operand.is_wide() ? 2 : 1, row);
  return operand;
}

Operand Builder::carry() {
  if (!carry_) carry_ = new_register(0);
  return carry_;
}

Symbol Builder::place(const Variable& variable) {
  // The arguments of calls lie in local memory.
  const bool shared = variable.space == Space::kShared;
  std::vector<Slot>& slots = shared ? kernel.shared : kernel.local;
  u32& total = shared ? kernel.shared_bytes : kernel.local_bytes;
  u64 index = kDynamicSlot;
  if (!shared || variable.bytes > 0) {
    index = slots.size();
    slots.push_back({total, static_cast<u32>(variable.bytes)});
    total += round_up(variable.bytes, 16);
  }
  return {.kind = Symbol::Kind::kVariable,
          .space = shared ? Space::kShared : Space::kLocal,
          .value = index << kSlotShift};
}

Symbol Builder::place_parameter(const Variable& variable) {
  const u32 offset = round_up(kernel.parameter_bytes, variable.alignment);
  kernel.parameters.push_back({offset, static_cast<u32>(variable.bytes)});
  kernel.parameter_bytes = offset + variable.bytes;
  return {.kind = Symbol::Kind::kVariable, .space = Space::kParameter, .value = offset};
}

std::optional<Symbol> Builder::find_global(std::string_view name) {
  if (const SpecialRegister value = special_register(name)) {
    kernel.special_registers.emplace_back(new_register(0), value);
    return Symbol{.operand = kernel.special_registers.back().first};
  }
  if (const auto found = globals_.shared.find(name); found != globals_.shared.end())
    return place(found->second);
  if (const auto found = globals_.addresses.find(name); found != globals_.addresses.end())
    return Symbol{.kind = Symbol::Kind::kVariable, .value = found->second};
  return {};
}

Symbol Builder::find(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
    if (const auto found = scope->find(name); found != scope->end()) return found->second;
    if (const auto found = scope->find(stem);
        found != scope->end() && found->second.kind == Symbol::Kind::kNumberedRegisters) {
      const Symbol symbol{.operand = new_register(found->second.operand.flags())};
      return (*scope)[name] = symbol;
    }
  }
  if (const auto symbol = find_global(name)) return scopes.front()[name] = *symbol;
  throw Unknown();
}

void Builder::start_statement(std::string_view text, bool counted) {
  ordinal_ += std::exchange(counted_, counted ? 1 : 0);
  kernel.statements.push_back(text);
}

Instruction& Builder::emit(const Instruction& instruction) {
  Instruction& added = kernel.code.emplace_back(instruction);
  added.ordinal = ordinal_;
  added.statement = kernel.statements.size() - 1;
  return added;
}

}  // namespace simulator
