#pragma once

#include "base/io/particle_arrays.hpp"

namespace parallax::io {

/// An ID that two particles on any ranks have. All ranks must ask.
std::optional<std::uint64_t> repeated_id_on_ranks(std::vector<std::uint64_t> ids);

}  // namespace parallax::io
