#pragma once

#include "base/archive.hpp"
#include "engine/particles/particles.hpp"
#include "engine/tree/hilbert.hpp"
#include "engine/tree/nodes.hpp"

namespace parallax::tree {

/// A leaf holds more only if its particles share one key.
inline constexpr int kLeafSize = 32;

/// A patch is a run of sibling cells with at most this many particles. Groups stay inside one.
inline constexpr int kPatchSize = 256;

/// How far, in the frame's shortest sides, a particle may move before the tree must be rebuilt.
/// Within it, differences of narrow positions cannot overflow, and the nearest images suffice.
inline constexpr double kLongestTravel = 1.0 / 16;

/// How long ago the tree was built.
struct Age {
  double drift = 0;  ///< The drift factor since then.
  double speed = 0;  ///< No particle has been faster since then.
};

/// An octree over particles in curve order, which stays valid while they move and are kicked.
class Tree {
 public:
  void build(const Particles& particles, exec::View<const Key> sorted_keys);

  /// Over points that have no type and do not move.
  void build(exec::View<const Vec3i> points, exec::View<const float> mass,
             exec::View<const Key> sorted_keys);

  /// Takes in the new velocities of `kicked`, which must ascend, at a cost in proportion to their
  /// number. The first call after a build takes in all particles.
  void refit(const Particles& particles, Selection kicked, double drift);

  /// Takes in the new types of `changed`. A node keeps those that it had.
  void relabel(const Particles& particles, Selection changed);

  void exchange(Archive& archive);

  [[nodiscard]] TreeView view(const Particles& particles, double drift) const;
  [[nodiscard]] TreeView view(exec::View<const float> mass_of_points) const;

  /// For a tree that has just been built, and so has no motion of its own. Fills in one per block.
  TreeView view_with_motion(const Particles& particles, exec::View<BlockMotion> motion);

  [[nodiscard]] exec::View<const Block> blocks() const { return blocks_.view(); }
  [[nodiscard]] exec::View<const LocalIndex> leaf_of() const { return leaf_of_.view(); }

 private:
  void start(exec::View<const Key> sorted_keys);
  void link(exec::View<const Key> sorted_keys);

  template <bool kMoving>
  void fit_nodes(const TreeView& view, exec::View<BlockMotion> motion = {});

  exec::Buffer<Block> blocks_;
  exec::Buffer<BlockMotion> motion_;  ///< Empty until the first refit.
  exec::Buffer<std::int32_t> x_, y_, z_;
  exec::Buffer<LocalIndex> leaf_of_;
  exec::Buffer<LocalIndex> arrivals_;  ///< By block, for the fits; zero between them.
};

}  // namespace parallax::tree
