#pragma once

#include <filesystem>

#include "engine/app/trace.hpp"

namespace parallax::run {

/// The nodes above a particle, summed up. The centres are from the particle, in frame lengths.
struct TreeSample {
  float mass, spread;
  Vec3f centre, low, high;
};

/// Writes each field of this rank's particles under its own name. `samples` may be empty.
void dump_fields(const std::filesystem::path& path, const StageState& state,
                 exec::View<const TreeSample> samples);

}  // namespace parallax::run
