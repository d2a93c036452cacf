#include "decode/assemble.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <memory>
#include <set>

#include "decode/decoder.hpp"
#include "ptx/parser.hpp"

namespace simulator {
namespace {

/// Clang names an OpenMP kernel after the file, the function and the line of its directive.
std::string demangle(std::string_view symbol) {
  if (constexpr std::string_view kPrefix = "__omp_offloading_"; symbol.starts_with(kPrefix)) {
    symbol.remove_prefix(symbol.find('_', symbol.find('_', kPrefix.size()) + 1) + 1);
    symbol = symbol.substr(0, symbol.rfind("_l"));
  }
  std::string name(symbol);
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

void refuse_unknown(Warp& warp, const Instruction& instruction) {
  fault(warp, instruction, first_lane(warp.mask), "unknown instruction");
}

void trap(Warp& warp, const Instruction& instruction) {
  fault(warp, instruction, first_lane(warp.mask), "the kernel trapped");
}

class Assembler {
 public:
  explicit Assembler(const Globals& globals) : globals_(globals), builder_(globals) {}

  Kernel assemble(std::string_view name) {
    const Function function = parse_function(globals_.functions.at(name));
    builder_.kernel.name = demangle(name);
    builder_.kernel.max_threads = function.max_threads;
    for (const Variable& parameter : function.parameters)
      builder_.scopes.back()[parameter.name] = builder_.place_parameter(parameter);
    add_body(function.body);
    builder_.start_statement("the kernel's end", false);
    // There are two exits because the instruction counts look one instruction ahead.
    builder_.emit({.flow = Flow::kExit});
    builder_.emit({.flow = Flow::kExit});
    return std::move(builder_.kernel);
  }

 private:
  using Kind = Statement::Kind;

  void add_body(const std::vector<Statement>& body) {
    for (auto statement = body.begin(); statement != body.end(); ++statement) {
      const Variable& variable = statement->variable;
      switch (statement->kind) {
        case Kind::kOpenScope:
          open_scope(statement + 1);
          break;
        case Kind::kCloseScope:
          builder_.scopes.pop_back();
          break;
        case Kind::kRegister:
          builder_.scopes.back()[variable.name] = {
              statement->numbered ? Symbol::Kind::kNumberedRegisters : Symbol::Kind::kRegister,
              builder_.new_register(variable.type)};
          break;
        case Kind::kVariable:
          builder_.scopes.back()[variable.name] = builder_.place(variable);
          break;
        case Kind::kLabel:
          add_marker(Flow::kLabel, builder_.find(statement->name).value);
          break;
        case Kind::kPhase:
          add_marker(Flow::kPhase, phase_number(statement->name));
          break;
        case Kind::kInstruction:
          add_instruction(*statement);
      }
    }
  }

  /// Declares the scope's labels, since branches may come before them.
  void open_scope(std::vector<Statement>::const_iterator statement) {
    Scope& scope = builder_.scopes.emplace_back();
    for (int depth = 0; depth >= 0; ++statement) {
      if (statement->kind == Kind::kOpenScope) ++depth;
      if (statement->kind == Kind::kCloseScope) --depth;
      if (statement->kind == Kind::kLabel && depth == 0)
        scope[statement->name] = builder_.new_label();
    }
  }

  std::size_t phase_number(std::string_view name) {
    std::vector<std::string>& phases = builder_.kernel.phases;
    if (std::ranges::find(phases, name) == phases.end()) phases.emplace_back(name);
    return std::ranges::find(phases, name) - phases.begin();
  }

  void add_marker(Flow flow, std::size_t number) {
    builder_.start_statement("a label", false);
    builder_.emit({.flow = flow, .offset = static_cast<s32>(number)});
  }

  void add_instruction(const Statement& statement) {
    builder_.start_statement(statement.text, true);
    const std::size_t start = builder_.kernel.code.size();
    try {
      Decoder decoder(builder_, statement);
      if (!decode_control(decoder, statement) &&
          std::ranges::none_of(std::array{decode_floating, decode_integer, decode_bits,
                                          decode_comparison, decode_move, decode_load_or_store,
                                          decode_atomic, decode_collective, decode_barrier},
                               [&](auto decode) { return decode(decoder); }))
        throw Unknown();
      decoder.finish();
    } catch (const Unknown&) {
      builder_.kernel.code.resize(start);
      Decoder(builder_, statement).emit({.run = refuse_unknown});
    }
  }

  bool decode_control(Decoder& decoder, const Statement& statement) {
    const std::string_view opcode = decoder.opcode;
    const auto branch = [&](const Symbol& label) {
      if (label.kind != Symbol::Kind::kLabel) throw Unknown();
      decoder.emit({.flow = Flow::kBranch, .offset = static_cast<s32>(label.value)});
    };
    if (opcode == "bra") {
      branch(builder_.find(decoder.argument(0).name));
    } else if (opcode == "ret" && !returns_.empty()) {
      branch(returns_.back());
    } else if (opcode == "ret" || opcode == "exit") {
      decoder.emit({.flow = Flow::kExit});
    } else if (opcode == "trap") {
      decoder.emit({.run = trap});
      decoder.emit({.flow = Flow::kExit});
    } else if (opcode == "call" && !statement.guard) {
      inline_call(decoder);
    } else {
      return false;
    }
    decoder.take("uni");
    return true;
  }

  void bind(const std::vector<Variable>& formal, const std::vector<Argument>& actual,
            Scope& scope) {
    if (formal.size() != actual.size()) throw Unknown();
    for (std::size_t i = 0; i < formal.size(); ++i)
      scope[formal[i].name] = builder_.find(actual[i].name);
  }

  /// The form is call (results), name, (parameters), where either list may be missing.
  void inline_call(const Decoder& decoder) {
    const std::size_t name = decoder.argument(0).kind == Argument::Kind::kList ? 1 : 0;
    const auto text = globals_.functions.find(decoder.argument(name).name);
    // A recursive call cannot be inlined.
    if (text == globals_.functions.end() || callers_.contains(text->first)) throw Unknown();
    const Function callee = parse_function(text->second);
    Scope scope;
    if (name == 1) bind(callee.results, decoder.argument(0).items, scope);
    if (!callee.parameters.empty())
      bind(callee.parameters, decoder.argument(name + 1).items, scope);
    builder_.scopes.push_back(std::move(scope));
    returns_.push_back(builder_.new_label());
    callers_.insert(text->first);
    add_body(callee.body);
    callers_.erase(text->first);
    add_marker(Flow::kLabel, returns_.back().value);
    returns_.pop_back();
    builder_.scopes.pop_back();
  }

  const Globals& globals_;
  Builder builder_;
  std::vector<Symbol> returns_;
  std::set<std::string_view> callers_;
};

}  // namespace

Kernel assemble(const Globals& globals, std::string_view name) {
  Kernel kernel = Assembler(globals).assemble(name);
  link_branches(kernel);
  assign_rows(kernel);
  return kernel;
}

}  // namespace simulator
