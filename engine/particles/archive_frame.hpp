#pragma once

#include "base/archive.hpp"
#include "engine/particles/frame.hpp"

namespace parallax {

/// Member by member, since a frame's padding holds anything.
inline void exchange_frame(Archive& archive, const std::string& name, Frame& frame) {
  archive.value(name + ".origin", frame.origin);
  archive.value(name + ".length", frame.length);
  archive.value(name + ".period", frame.period);
  archive.value(name + ".periodic", frame.periodic);
}

}  // namespace parallax
