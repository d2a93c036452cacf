#pragma once

#include <string_view>

#include "decode/builder.hpp"

namespace simulator {

/// Parses and decodes a kernel, with all calls inlined. An unknown instruction becomes one that
/// stops the program.
Kernel assemble(const Globals& globals, std::string_view name);

// The passes after decoding, in their order.

/// Turns the labels' numbers in branches into places, and finds where diverged lanes meet again.
void link_branches(Kernel& kernel);

/// Gives each register its rows. Registers that live within one basic block share them, which keeps
/// a warp's state in the cache.
void assign_rows(Kernel& kernel);

}  // namespace simulator
