#include "device/module.hpp"

#include <cstring>

#include "decode/assemble.hpp"
#include "ptx/parser.hpp"

namespace simulator {

Module::Module(std::string ptx, Memory& memory) : ptx_(std::move(ptx)) {
  Outline outline = parse_outline(ptx_);
  architecture_ = outline.architecture;
  globals_.functions = std::move(outline.functions);
  for (const Variable& variable : outline.variables) {
    if (variable.space == Space::kShared) {
      globals_.shared[variable.name] = variable;
    } else {
      globals_.addresses[variable.name] = memory.allocate(variable.bytes);
    }
  }
  for (const Variable& declared : outline.variables) {
    if (declared.space == Space::kShared) continue;
    const Region region = memory.range(variable(declared.name), declared.bytes, "initialise");
    std::memset(region.written, 0xff, region.bytes);
    u8* element = region.data;
    for (const Argument& value : declared.initial) {
      const u64 bits = variable(value.name) + value.bits;
      std::memcpy(element, &bits, declared.type.bytes);
      element += declared.type.bytes;
    }
  }
}

unsigned Module::max_threads(std::string_view name) const {
  const std::string_view text = globals_.functions.at(name);
  return parse_function(text.substr(0, text.find('{') + 1)).max_threads;
}

Kernel& Module::kernel(const std::string& name) {
  const auto found = kernels_.find(name);
  return found != kernels_.end() ? found->second : kernels_[name] = assemble(globals_, name);
}

u64 Module::variable(std::string_view name) const {
  const auto found = globals_.addresses.find(name);
  return found == globals_.addresses.end() ? 0 : found->second;
}

}  // namespace simulator
