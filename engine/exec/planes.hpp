#pragma once

#include "engine/exec/math.hpp"

namespace parallax::exec {

/// From `begin` to `end` - 1, which may pass the end of the stack.
struct Planes {
  int begin, end;

  PARALLAX_KERNEL void merge(const Planes& other) {
    begin = min(begin, other.begin);
    end = max(end, other.end);
  }
};

}  // namespace parallax::exec
