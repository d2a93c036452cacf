#pragma once

#include <cstdint>

#include "engine/domain/owners.hpp"

namespace parallax::fof {

struct Linking {
  double length;
  std::uint32_t types;  ///< A bit for each type that links. Others join their nearest such friend.
  std::int64_t min_members;
};

/// The parts of the sets of friends that lie on this rank.
struct Components {
  exec::Buffer<LocalIndex> of_particle;  ///< tree::kNone for one that has found none to join.
  exec::Buffer<std::uint64_t> label;     ///< The lowest linking ID of the set, over all ranks.
  exec::Buffer<std::uint32_t> shared;    ///< Not zero if the set may go on in another rank.
};

/// Each of `particles` must be on the rank that owns its position.
Components find_components(const Particles& particles, const domain::Owners& owners,
                           const Linking& linking);

}  // namespace parallax::fof
