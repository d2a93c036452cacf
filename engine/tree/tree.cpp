#include "engine/tree/tree.hpp"

#include "engine/core/archive_buffer.hpp"
#include "engine/exec/atomic.hpp"
#include "engine/exec/prefetch.hpp"
#include "engine/tree/fit.hpp"

namespace parallax::tree {
namespace {

struct CopyNarrow {
  static constexpr const char* kName = "narrow positions";
  Selection moved;
  exec::View<const Position> position;
  exec::View<std::int32_t> x, y, z;

  PARALLAX_KERNEL void operator()(Index j) const {
    const LocalIndex i = moved[j];
    const Vec3i narrow = to_narrow(position[i]);
    x[i] = narrow.x;
    y[i] = narrow.y;
    z[i] = narrow.z;
  }
};

struct CopyPoints {
  static constexpr const char* kName = "copy points";
  exec::View<const Vec3i> points;
  exec::View<std::int32_t> x, y, z;

  PARALLAX_KERNEL void operator()(Index i) const {
    x[i] = points[i].x;
    y[i] = points[i].y;
    z[i] = points[i].z;
  }
};

template <bool kMoving>
struct FitLevel {
  static constexpr const char* kName = "fit level";
  static constexpr Index kWork = 128;
  NodeFit<kMoving> fit;
  LocalIndex level_start;
  exec::View<LocalIndex> leaf_of;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Index index = level_start + item;
    if (!exec::kOffloads)
      prefetch_particles(fit.blocks[exec::min(index + 2, fit.blocks.size() - 1)]);
    for (int k = 0; k < kOctants; ++k) fit(index, k);
    if (!kMoving) label(index);
  }

  PARALLAX_KERNEL void prefetch_particles(const Block& block) const {
    const LocalIndex first = block.first[0];
    const LocalIndex end = block.first[kOctants];
    exec::prefetch(fit.tree.x, first, end);
    exec::prefetch(fit.tree.y, first, end);
    exec::prefetch(fit.tree.z, first, end);
    exec::prefetch(fit.tree.mass, first, end);
    if (!kMoving) exec::prefetch(leaf_of, first, end);
  }

  PARALLAX_KERNEL void label(Index index) const {
    Block& block = fit.blocks[index];
    std::uint32_t types = 0;
    for (int k = 0; k < kOctants; ++k) {
      if (block.children[k] != kNone) {
        types |= fit.blocks[block.children[k]].types;
        continue;
      }
      const LocalIndex end = block.first[k + 1];
      for (LocalIndex i = block.first[k]; i < end; ++i) {
        if (fit.tree.type.size() > 0) types |= 1U << fit.tree.type[i];
        leaf_of[i] = static_cast<LocalIndex>(index * kOctants + k);
      }
    }
    block.types = types;
  }
};

/// Each kicked particle climbs from its leaf, a level per launch. Of those that meet in a node, the
/// first refits it and climbs on.
struct RefitAncestors {
  static constexpr const char* kName = "refit ancestors";
  static constexpr Index kWork = 2;
  NodeFit<true> fit;
  Selection kicked;
  exec::View<const LocalIndex> leaf_of;
  exec::View<LocalIndex> climbers;
  LocalIndex level_start;
  bool deepest;

  PARALLAX_KERNEL void operator()(Index j) const {
    if (deepest) climbers[j] = leaf_of[kicked[j]];
    const LocalIndex node = climbers[j];
    if (node < level_start * kOctants) return;
    const Block& block = fit.blocks[node / kOctants];
    const bool leads = j == 0 || kicked[j - 1] < block.first[node % kOctants];
    if (leads) fit(node / kOctants, node % kOctants);
    climbers[j] = leads ? block.parent : kNone;
  }
};

struct LabelAncestors {
  static constexpr const char* kName = "label ancestors";
  static constexpr Index kWork = 4;
  Selection changed;
  exec::View<const std::uint8_t> type;
  exec::View<const LocalIndex> leaf_of;
  exec::View<Block> blocks;

  PARALLAX_KERNEL void operator()(Index j) const {
    const LocalIndex i = changed[j];
    if (type[i] == kGasType) return;
    for (LocalIndex node = leaf_of[i]; node != kNone; node = blocks[node / kOctants].parent)
      exec::atomic::set_bits(blocks[node / kOctants].types, 1U << type[i]);
  }
};

}  // namespace

void Tree::relabel(const Particles& particles, Selection changed) {
  exec::launch(changed.count,
               LabelAncestors{changed, particles.type.view(), leaf_of(), blocks_.view()});
}

void Tree::start(exec::View<const Key> sorted_keys) {
  for (auto* per_particle : {&x_, &y_, &z_, &leaf_of_}) per_particle->reset(sorted_keys.size());
  motion_.reset(0);
  link(sorted_keys);
}

void Tree::build(const Particles& particles, exec::View<const Key> sorted_keys) {
  start(sorted_keys);
  fit_all<false>(particles, Selection::all(particles.size()), 0);
}

void Tree::build(exec::View<const Vec3i> points, exec::View<const float> mass,
                 exec::View<const Key> sorted_keys) {
  start(sorted_keys);
  exec::launch(points.size(), CopyPoints{points, x_.view(), y_.view(), z_.view()});
  fit_levels<false>(view(mass));
}

void Tree::refit(const Particles& particles, Selection kicked, double drift) {
  if (motion_.size() == 0 || kicked.count == particles.size()) {
    motion_.reset(blocks_.size());
    return fit_all<true>(particles, kicked, drift);
  }
  exec::launch(kicked.count,
               CopyNarrow{kicked, particles.position.view(), x_.view(), y_.view(), z_.view()});
  const NodeFit<true> fit{view(particles, drift), blocks_.view(), motion_.view()};
  const exec::Scratch<LocalIndex> climbers(kicked.count);
  const Index deepest = std::ssize(level_starts_) - 2;
  for (Index level = deepest; level >= 0; --level) {
    exec::launch(kicked.count, RefitAncestors{fit, kicked, leaf_of(), climbers.view(),
                                              level_starts_[level], level == deepest});
  }
}

template <bool kMoving>
void Tree::fit_all(const Particles& particles, Selection moved, double drift) {
  exec::launch(moved.count,
               CopyNarrow{moved, particles.position.view(), x_.view(), y_.view(), z_.view()});
  fit_levels<kMoving>(view(particles, drift));
}

template <bool kMoving>
void Tree::fit_levels(const TreeView& view) {
  const NodeFit<kMoving> fit{view, blocks_.view(), motion_.view()};
  for (Index level = std::ssize(level_starts_) - 2; level >= 0; --level) {
    exec::launch(level_starts_[level + 1] - level_starts_[level],
                 FitLevel<kMoving>{fit, level_starts_[level], leaf_of_.view()});
  }
}

void Tree::exchange(Archive& archive) {
  exchange_buffer(archive, "tree.blocks", blocks_);
  exchange_buffer(archive, "tree.motion", motion_);
  exchange_buffer(archive, "tree.x", x_);
  exchange_buffer(archive, "tree.y", y_);
  exchange_buffer(archive, "tree.z", z_);
  exchange_buffer(archive, "tree.leaf_of", leaf_of_);
  archive.list("tree.level_starts", level_starts_);
}

TreeView Tree::view(exec::View<const float> mass_of_points) const {
  return {
      blocks_.view(), motion_.view(), x_.view(), y_.view(), z_.view(), {}, mass_of_points, {}, 0};
}

TreeView Tree::view(const Particles& particles, double drift) const {
  TreeView moving = view(particles.mass.view());
  moving.velocity = particles.velocity.view();
  moving.type = particles.type.view();
  moving.drift = static_cast<float>(drift / particles.frame.length);
  return moving;
}

}  // namespace parallax::tree
