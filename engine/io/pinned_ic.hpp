#pragma once

#include <filesystem>

#include "engine/core/run_config.hpp"
#include "engine/io/snapshot.hpp"

namespace parallax::io {

/// `read_snapshot`, which also throws InputError if a pin does not hold.
ParticleSet read_pinned_ic(const std::filesystem::path& path, const IcPins& pins, Needs needs);

}  // namespace parallax::io
