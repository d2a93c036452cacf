#pragma once

#include "engine/physics/subgrid/baryons.hpp"
#include "engine/physics/subgrid/cooling.hpp"

namespace parallax::subgrid {

/// A star that gas sheds has its parent's ID plus a multiple of the stride.
struct Lineage {
  std::uint64_t stride;
  std::uint32_t most_children;

  /// For an IC whose greatest ID is this.
  static Lineage above(std::uint64_t id);
};

/// Cools the gas, and makes stars and winds of it.
class Interstellar {
 public:
  Interstellar(const Parameters& config, const Tables& tables);

  struct Outcome {
    Changes changes;
    double expected_stars = 0;

    PARALLAX_KERNEL void merge(const Outcome& other) {
      changes.merge(other.changes);
      expected_stars += other.expected_stars;
    }
  };

  /// Brings `gas`, whose steps have just ended, to the present. The outcome is of all ranks. Gas
  /// that becomes a star only changes its type: the caller starts its state.
  Outcome update(const Baryons& baryons, Selection gas, const Lineage& lineage);

 private:
  Parameters config_;
  const Tables& tables_;
  Cooling cooling_;
  exec::Buffer<Phases> phases_;
};

}  // namespace parallax::subgrid
