#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/syntax.hpp"

namespace simulator {

/// A module's variables, and the text of each function, which is parsed only when it is needed.
struct Outline {
  int architecture = 0;  ///< 90 for sm_90.
  std::vector<Variable> variables;
  std::unordered_map<std::string_view, std::string_view> functions;
};

Outline parse_outline(std::string_view module);
Function parse_function(std::string_view text);

}  // namespace simulator
