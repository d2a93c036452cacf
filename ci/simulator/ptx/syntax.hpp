// The parsed form of PTX. Every string_view points into the module's text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace simulator {

enum class Space : std::uint8_t { kGeneric, kGlobal, kShared, kLocal, kParameter };

struct Type {
  char kind = 'b';  ///< b, u, s or f as in PTX, or p for a predicate.
  int bytes = 0;

  bool is_float() const { return kind == 'f'; }
  bool is_signed() const { return kind == 's'; }
  bool is_predicate() const { return kind == 'p'; }
};

/// Both take a word without its dot, such as "u32" or "shared".
std::optional<Type> type_named(std::string_view word);
std::optional<Space> space_named(std::string_view word);

struct Argument {
  enum class Kind { kName, kInteger, kFloat, kDouble, kAddress, kList };

  Kind kind = Kind::kName;
  std::string_view name;
  std::uint64_t bits = 0;  ///< A number, or the offset from a name.
  bool negated = false;
  std::vector<Argument> items;  ///< Of {a, b}, (a, b) or a|b.
};

struct Variable {
  std::string_view name;
  Space space = Space::kGlobal;
  Type type;
  std::size_t bytes = 0;  ///< Zero for dynamic shared memory.
  std::size_t alignment = 1;
  std::vector<Argument> initial;
};

struct Statement {
  enum class Kind { kInstruction, kLabel, kPhase, kOpenScope, kCloseScope, kRegister, kVariable };

  Kind kind = Kind::kInstruction;
  std::string_view text;
  std::string_view name;  ///< An opcode with its modifiers, a label or a phase.
  std::optional<Argument> guard;
  std::vector<Argument> arguments;
  Variable variable;
  bool numbered = false;  ///< A declaration such as %r<9>.
};

struct Function {
  std::vector<Variable> results, parameters;
  std::vector<Statement> body;
  unsigned max_threads = 1024;
};

}  // namespace simulator
