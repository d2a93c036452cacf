#pragma once

#include <optional>
#include <vector>

#include "base/archive.hpp"
#include "engine/domain/owners.hpp"
#include "engine/domain/partition.hpp"
#include "engine/tree/curve_order.hpp"

namespace parallax::domain {

/// Counted work is in pair interactions. These are the measured costs, per particle, of an update
/// beside its pairs; of a drift, sort and build; and of the deposit and interpolation.
inline constexpr float kWorkPerUpdate = 300;
inline constexpr float kWorkPerSort = 250;
inline constexpr float kWorkPerMeshForce = 200;

/// Gives each rank a piece of the Hilbert curve, and keeps its particles in the order of the curve.
class Domains {
 public:
  /// No rank gets more than `most_particles` times the mean number, however little work they are.
  explicit Domains(double most_particles = 2) : most_particles_(most_particles) {}

  /// Balances the pieces anew, if they need it, by `Particles::work`, or without that by number,
  /// hands over the particles that belong elsewhere, and sorts the rest. They must lie inside their
  /// frame. `keys` receives their keys. `common_work` is what any particle costs in a longest step,
  /// active or not.
  void sort(Particles& particles, std::optional<exec::Scratch<tree::Key>>& keys,
            float common_work = 0);

  void sort(Particles& particles) {
    std::optional<exec::Scratch<tree::Key>> keys;
    sort(particles, keys);
  }

  /// Those of a sort, for particles that have not moved since.
  void find_keys(const Particles& particles, exec::View<tree::Key> keys) const;

  [[nodiscard]] Owners owners(const Frame& frame) const;

  /// For a restart on the same number of ranks.
  void exchange(Archive& archive);

 private:
  /// The keys of the samples count from `origin`.
  void divide(const std::vector<Sample>& own, tree::Key origin);
  void sort_and_mark(Particles& particles, exec::Scratch<tree::Key>& keys,
                     exec::View<const LocalIndex> gone);
  [[nodiscard]] std::vector<Sample> scattered_samples(const Particles& particles) const;
  [[nodiscard]] std::vector<Sample> weighed_stretches(const Particles& particles,
                                                      float common_work) const;

  double most_particles_;
  tree::CurveOrder curve_;
  exec::Buffer<tree::Key> starts_{std::vector<tree::Key>{0}};
  std::vector<tree::Key> stretch_keys_;  ///< Each stretch's first key, at the last sort.
  bool divided_ = false;
};

}  // namespace parallax::domain
