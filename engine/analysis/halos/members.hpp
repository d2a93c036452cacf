#pragma once

#include <cstdint>
#include <functional>
#include <span>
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

/// The friends-of-friends groups that are assigned to this rank, each whole. Their members stay on
/// the device, and come to the host a few groups at a time.
class Members {
 public:
  /// Each of `particles` must be on the rank that owns its position.
  Members(const Particles& particles, const domain::Owners& owners, const fof::Linking& linking);

  /// The groups are numbered in the order of their labels. Some may be below `min_members`.
  [[nodiscard]] Index groups() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] Index length(Index group) const { return starts_[group + 1] - starts_[group]; }

  /// Visits each group in that order, with its members in the order of their IDs.
  void for_each_group(const std::function<void(Index, std::span<const Member>)>& visit) const;

 private:
  exec::Buffer<Member> members_;
  exec::Buffer<LocalIndex> order_;  ///< Of the members, by label and then by ID.
  std::vector<LocalIndex> starts_;  ///< Of each group in that order, and the end.
};

}  // namespace parallax::halos
