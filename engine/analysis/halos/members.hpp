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

/// The particles of the friends-of-friends groups that fall to this rank, each group whole, by
/// label and then by ID. Some groups may be shorter than `min_members`. `particles` are with their
/// owners.
std::vector<Member> find_members(const Particles& particles, const domain::Owners& owners,
                                 const fof::Linking& linking);

}  // namespace parallax::halos
