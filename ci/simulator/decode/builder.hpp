#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "execute/kernel.hpp"

namespace simulator {

/// Thrown for an instruction that the interpreter does not know.
struct Unknown : std::exception {};

struct Symbol {
  enum class Kind { kRegister, kNumberedRegisters, kVariable, kLabel };

  Kind kind = Kind::kRegister;
  Operand operand;  ///< For numbered registers, only the flags are set.
  Space space = Space::kGlobal;
  u64 value = 0;  ///< A variable's address in its space, or a label's number.
};

using Scope = std::unordered_map<std::string_view, Symbol>;

/// What a module shares between its kernels.
struct Globals {
  std::unordered_map<std::string_view, u64> addresses;
  std::unordered_map<std::string_view, Variable> shared;
  std::unordered_map<std::string_view, std::string_view> functions;
};

/// A kernel under construction, with its names. Until assign_rows, a register's row is its number.
class Builder {
 public:
  explicit Builder(const Globals& globals) : globals_(globals) {}

  Kernel kernel;
  std::vector<Scope> scopes{1};

  static u32 flags_of(Type type);
  Operand new_register(Type type) { return new_register(flags_of(type)); }
  Operand constant(u64 bits, Type type);
  Operand carry();
  Symbol new_label() { return {.kind = Symbol::Kind::kLabel, .value = labels_++}; }
  Symbol place(const Variable& variable);
  Symbol place_parameter(const Variable& variable);
  Symbol find(std::string_view name);

  /// Instructions belong to the statement that was last started.
  void start_statement(std::string_view text, bool counted);
  Instruction& emit(const Instruction& instruction);

 private:
  Operand new_register(u32 flags) { return Operand::at(registers_++, flags); }
  std::optional<Symbol> find_global(std::string_view name);

  const Globals& globals_;
  std::map<std::pair<u64, u32>, Operand> constants_;
  Operand carry_;
  u32 registers_ = kFirstRow, labels_ = 0, ordinal_ = 0, counted_ = 0;
};

}  // namespace simulator
