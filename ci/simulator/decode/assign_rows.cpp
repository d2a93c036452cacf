#include <array>
#include <vector>

#include "decode/assemble.hpp"

namespace simulator {
namespace {

struct Life {
  u32 last = 0;  ///< The last instruction that uses the register.
  u32 block = Instruction::kNowhere;
  bool within_block = false;
  Operand assigned;
};

template <class F>
void for_each_register(Instruction& instruction, F visit) {
  if (instruction.guard) visit(instruction.guard, false);
  for (Operand& input : instruction.in) {
    if (input.is_register()) visit(input, false);
  }
  for (Operand& output : instruction.out) {
    if (output) visit(output, true);
  }
}

std::vector<Life> find_lives(Kernel& kernel) {
  std::vector<Life> lives;
  for (const auto& [operand, value] : kernel.special_registers) lives.resize(operand.row() + 1);
  u32 block = 0;
  for (u32 pc = 0; pc < kernel.code.size(); ++pc) {
    Instruction& instruction = kernel.code[pc];
    // Only labels start blocks: a branch does not touch the registers of lanes that fall through.
    if (instruction.flow == Flow::kLabel) ++block;
    for_each_register(instruction, [&](Operand operand, bool written) {
      if (operand.row() >= lives.size()) lives.resize(operand.row() + 1);
      Life& life = lives[operand.row()];
      if (life.block == Instruction::kNowhere) {
        life.block = block;
        life.within_block = written && !instruction.guard;
      }
      life.within_block &= life.block == block;
      life.last = pc;
    });
  }
  return lives;
}

}  // namespace

void assign_rows(Kernel& kernel) {
  std::vector<Life> lives = find_lives(kernel);
  // Each kind of register has its own spare rows, as it lays out the lanes in its own way.
  std::array<std::vector<Operand>, Operand::kPredicate + 1> spare;
  const auto assign = [&](Operand operand) {
    Life& life = lives[operand.row()];
    std::vector<Operand>& rows = spare[operand.flags()];
    if (life.assigned) return life.assigned;
    if (life.within_block && !rows.empty()) {
      life.assigned = rows.back();
      rows.pop_back();
    } else {
      life.assigned = Operand::at(kernel.rows, operand.flags());
      kernel.rows += operand.is_wide() ? 2 : 1;
    }
    return life.assigned;
  };
  for (auto& [operand, value] : kernel.special_registers) operand = assign(operand);

  std::vector<Operand> ended;
  for (u32 pc = 0; pc < kernel.code.size(); ++pc) {
    ended.clear();
    for_each_register(kernel.code[pc], [&](Operand& operand, bool /*written*/) {
      Life& life = lives[operand.row()];
      operand = assign(operand);
      if (life.last == pc && std::exchange(life.within_block, false)) ended.push_back(operand);
    });
    for (const Operand operand : ended) spare[operand.flags()].push_back(operand);
  }
}

}  // namespace simulator
