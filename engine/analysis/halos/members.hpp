#pragma once

#include <cstdint>
#include <vector>

#include "engine/analysis/halos/catalogue.hpp"
#include "engine/fof/components.hpp"

namespace parallax::halos {

struct Member {
  std::uint64_t label;
  std::uint64_t id;
  Position position;
  Vec3f velocity;
  float mass;
  std::uint8_t type;
};

/// The members of the friends-of-friends groups that are assigned to this rank, each group whole,
/// sorted by label and then by ID. Some groups may be shorter than `min_members`. Each of
/// `particles` must be on the rank that owns its position.
std::vector<Member> find_members(const Particles& particles, const domain::Owners& owners,
                                 const fof::Linking& linking);

}  // namespace parallax::halos
