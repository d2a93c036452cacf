#include "engine/physics/gravity/essential_trees.hpp"

#include "engine/exec/atomic.hpp"
#include "engine/tree/fit.hpp"

namespace parallax::gravity {
namespace {

using Ghost = EssentialTrees::Ghost;

/// A block's mark has a bit for each node that is opened, and this one if the block is reached.
constexpr std::uint32_t kReached = 1U << tree::kOctants;

struct FlagGroups {
  static constexpr const char* kName = "flag edge groups";
  exec::View<const LocalIndex> sent;
  exec::View<LocalIndex> flags;

  PARALLAX_KERNEL void operator()(Index j) const { exec::atomic::store(flags[sent[j]], sent[j]); }
};

struct ReadFlags {
  static constexpr const char* kName = "pick edge groups";
  exec::View<const LocalIndex> flags;

  PARALLAX_KERNEL LocalIndex operator()(Index group) const { return flags[group]; }
};

template <bool kMoving, bool kExpands>
struct MarkOpened {
  static constexpr const char* kName = "walk for other ranks";
  static constexpr Index kWork = 512;
  tree::TreeView tree;
  WalkRules rules;
  exec::View<const Viewpoint> visitors;
  exec::View<const Index> visitor_starts;  ///< Of each rank that asked.
  exec::View<std::uint32_t> marks;         ///< By such rank, and block.

  /// For a walk or a sweep. It wants no particles, and so reports no leaves.
  struct Marker {
    using Team = exec::Solo;
    OpeningTest<kMoving, kExpands> test;
    exec::View<std::uint32_t> marks;

    PARALLAX_KERNEL std::uint32_t open(exec::EightLanes at, Index index, const Vec3i& origin) {
      const std::uint32_t opened = test.judge(at, index, origin).opened;
      exec::atomic::set_bits(marks[index], opened | kReached);
      return opened & exec::bits(exec::load<exec::Ints>(test.tree.blocks[index].children) >= 0);
    }
    PARALLAX_KERNEL std::uint32_t open(Index index, const Vec3i& origin) {
      return open({}, index, origin);
    }
    PARALLAX_KERNEL static void leaf(LocalIndex /*first*/, LocalIndex /*end*/,
                                     const Vec3i& /*origin*/) {}
    PARALLAX_KERNEL static void window(exec::EightLanes /*at*/, LocalIndex /*first*/,
                                       std::uint32_t /*lanes*/, const Vec3i& /*origin*/) {}
  };

  PARALLAX_KERNEL void operator()(Index i) const {
    const Index blocks = tree.blocks.size();
    const Index asker = exec::count_up_to(visitor_starts, i) - 1;
    const Viewpoint visitor = visitors[i];
    Marker marker{{tree, visitor, rules.support, rules.cut2}, marks.part(asker * blocks, blocks)};
    if constexpr (exec::kOffloads) {  // A sweep's queue would cost each thread too much memory.
      rules.images.walk(tree, visitor.box, rules.reach(), marker);
    } else {
      rules.images.sweep(tree, visitor.box, rules.reach(), marker, marker);
    }
  }
};

template <bool kMoving>
void mark_opened(const MarkOpened<kMoving, false>& walks, bool expands) {
  const auto& [tree, rules, visitors, starts, marks] = walks;
  if (!expands) return exec::launch(visitors.size(), walks);
  exec::launch(visitors.size(), MarkOpened<kMoving, true>{tree, rules, visitors, starts, marks});
}

/// An item is a block for one rank that asked. `counts` has 1 for each item that was reached, then
/// each item's ghosts, and then a zero.
///
/// An opened leaf has its particles as ghosts. A node that stayed closed becomes a leaf with one,
/// so that its mass cannot get lost.
struct CountExports {
  static constexpr const char* kName = "count ghosts";
  static constexpr Index kWork = 4;
  exec::View<const tree::Block> blocks;
  exec::View<const std::uint32_t> marks;
  exec::View<LocalIndex> counts;

  PARALLAX_KERNEL static LocalIndex ghosts_of(const tree::Block& block, int k, bool opened) {
    const LocalIndex particles = block.first[k + 1] - block.first[k];
    return opened ? particles * static_cast<int>(block.children[k] == tree::kNone)
                  : static_cast<int>(block.mass[k] > 0);
  }

  PARALLAX_KERNEL void operator()(Index item) const {
    const std::uint32_t mark = item < marks.size() ? marks[item] : 0;
    LocalIndex ghosts = 0;
    if (mark != 0) {
      const tree::Block& block = blocks[item % blocks.size()];
      for (int k = 0; k < tree::kOctants; ++k) ghosts += ghosts_of(block, k, (mark >> k & 1) != 0);
    }
    if (item < marks.size()) counts[item] = mark != 0 ? 1 : 0;
    counts[marks.size() + item] = ghosts;
  }
};

/// Writes each answer as a tree of its own, with all as it is now.
template <bool kMoving>
struct ExportBlocks {
  static constexpr const char* kName = "list ghosts";
  static constexpr Index kWork = 16;
  tree::TreeView tree;
  exec::View<const std::uint32_t> marks;
  exec::View<const LocalIndex> offsets;  ///< The running sum of the counts.
  exec::View<tree::Block> blocks;
  exec::View<Ghost> ghosts;

  PARALLAX_KERNEL void operator()(Index item) const {
    const std::uint32_t mark = marks[item];
    if (mark == 0) return;
    const Index index = item % tree.blocks.size(), root = item - index;
    const tree::Block& from = tree.blocks[index];
    tree::Block& to = blocks[offsets[item]];
    to = from;
    if (from.parent != tree::kNone) {
      to.parent = (offsets[root + from.parent / tree::kOctants] - offsets[root]) * tree::kOctants +
                  from.parent % tree::kOctants;
    }
    const LocalIndex first_ghost = offsets[marks.size() + root];
    const Index place = first_ghost - blocks.size();
    LocalIndex next = offsets[marks.size() + item] - first_ghost;
    for (int k = 0; k < tree::kOctants; ++k) {
      const bool opened = (mark >> k & 1) != 0;
      const LocalIndex count = CountExports::ghosts_of(from, k, opened);
      if constexpr (kMoving) freeze(index, k, opened, to);
      to.first[k] = next;
      to.children[k] = opened && from.children[k] != tree::kNone
                           ? offsets[root + from.children[k]] - offsets[root]
                           : tree::kNone;
      if (opened) {
        for (LocalIndex j = 0; j < count; ++j)
          ghosts[place + next + j] = particle(from.first[k] + j);
      } else if (count > 0) {
        // A node stays closed only if none of its types' softenings matters.
        ghosts[place + next] = {to.centre[k], from.mass[k], tree.type[from.first[k]]};
      }
      next += count;
    }
    to.first[tree::kOctants] = next;
  }

  /// This rounds differently from the walk. A closed node shrinks a little, so that it stays
  /// closed.
  PARALLAX_KERNEL void freeze(Index index, int k, bool opened, tree::Block& to) const {
    const float scale = opened ? 1 : 0.999F;
    const Vec3i at_build = tree.blocks[index].centre[k];
    const tree::Extent now = tree.nodes<true>(index, at_build, exec::OneLane{k});
    to.centre.set(k, tree::shifted(at_build, now.centre));
    to.low.set(k, now.low * scale);
    to.high.set(k, now.high * scale);
    to.spread[k] = now.spread * scale;
  }

  [[nodiscard]] PARALLAX_KERNEL Ghost particle(LocalIndex i) const {
    const Vec3i at_build = tree.narrow(i);
    return {kMoving ? tree::shifted(at_build, tree.velocity[i] * tree.drift) : at_build,
            tree.mass[i], tree.type[i]};
  }
};

struct ExportMultipoles {
  static constexpr const char* kName = "list multipoles";
  exec::View<const std::uint32_t> marks;
  exec::View<const LocalIndex> offsets;
  exec::View<const Multipole> from;
  exec::View<Multipole> to;

  PARALLAX_KERNEL void operator()(Index node) const {
    const Index item = node / tree::kOctants;
    if (marks[item] != 0)
      to[Index{offsets[item]} * tree::kOctants + node % tree::kOctants] = from[node % from.size()];
  }
};

struct UnpackGhosts {
  static constexpr const char* kName = "unpack ghosts";
  exec::View<const Ghost> ghosts;
  exec::View<std::int32_t> x, y, z;
  exec::View<float> mass;
  exec::View<std::uint8_t> type;

  PARALLAX_KERNEL void operator()(Index i) const {
    x[i] = ghosts[i].position.x;
    y[i] = ghosts[i].position.y;
    z[i] = ghosts[i].position.z;
    mass[i] = ghosts[i].mass;
    type[i] = static_cast<std::uint8_t>(ghosts[i].type);
  }
};

// The answers hang from a heap of blocks, the joints. Below node n is joint n + 1 or, once those
// are used up, the root of an answer.

struct RenumberBlocks {
  static constexpr const char* kName = "renumber blocks";
  static constexpr Index kWork = 8;
  exec::View<const LocalIndex> first_blocks, first_ghosts;
  exec::View<tree::Block> blocks;

  PARALLAX_KERNEL void operator()(Index item) const {
    const LocalIndex joints = first_blocks[0];
    const auto index = static_cast<LocalIndex>(joints + item);
    const auto answer = static_cast<LocalIndex>(exec::count_up_to(first_blocks, index) - 1);
    const LocalIndex root = first_blocks[answer], first_ghost = first_ghosts[answer];
    tree::Block& block = blocks[index];
    block.parent = index == root ? joints + answer - 1 : block.parent + root * tree::kOctants;
    for (LocalIndex& first : block.first) first += first_ghost;
    for (LocalIndex& child : block.children) child += child == tree::kNone ? 0 : root;
  }
};

/// One thread suffices, since seven neighbours need only one joint.
struct FitJoints {
  static constexpr const char* kName = "join ghost trees";
  /// Wider than the frame, so that a node without multipoles is opened unless it hardly matters.
  static constexpr float kSpread = 2;
  tree::NodeFit<false> fit;
  exec::View<const LocalIndex> first_blocks;

  PARALLAX_KERNEL void operator()(Index /*item*/) const {
    const LocalIndex joints = first_blocks[0];
    for (LocalIndex index = joints - 1; index >= 0; --index) {
      tree::Block& block = fit.blocks[index];
      __builtin_memset(&block, 0, sizeof block);
      block.parent = index - 1;
      for (int k = 0; k < tree::kOctants; ++k) {
        const LocalIndex below = index * tree::kOctants + k + 1, answer = below - joints;
        block.children[k] = answer < 0                     ? below
                            : answer < first_blocks.size() ? first_blocks[answer]
                                                           : tree::kNone;
        if (block.children[k] != tree::kNone) fit_node(index, k);
      }
    }
  }

  PARALLAX_KERNEL void fit_node(LocalIndex index, int k) const {
    const LocalIndex below = fit.blocks[index].children[k];
    const tree::Block& children = fit.blocks[below];
    fit.blocks[index].types |= children.types;
    tree::ExtentSum sum;
    Vec3i origin{};
    for (int c = 0; c < tree::kOctants; ++c) {
      if (children.mass[c] == 0) continue;
      if (sum.mass() == 0) origin = children.centre[c];
      sum.add(children.mass[c], fit.tree.nodes<false>(below, origin, exec::OneLane{c}));
    }
    if (sum.mass() == 0) return;
    fit.store(index, k, origin, sum.mass(), sum.extent(), {});
    fit.blocks[index].spread[k] = kSpread;
  }
};

}  // namespace

void EssentialTrees::request(const domain::Owners& owners, const tree::TreeView& own_tree,
                             exec::View<const Multipole> multipoles, const WalkRules& rules,
                             exec::View<const Viewpoint> groups) {
  const domain::SendList asking = domain::send_to_neighbours(
      owners, groups.size(), domain::AroundBoxes<Viewpoint>{groups, rules.reach()});
  const exec::Buffer<Viewpoint> visitors = asking.fetch(groups);
  const domain::Route& route = asking.route();
  start_deliveries(route, answer(own_tree, multipoles, rules, visitors.view(), route.incoming()),
                   multipoles.size() > 0);

  const exec::Scratch<LocalIndex> flags(groups.size());
  exec::fill(flags.view(), exec::kNotChosen);
  exec::launch(asking.items().size(), FlagGroups{asking.items(), flags.view()});
  exec::select(groups.size(), ReadFlags{flags.view()}, edge_groups_);
}

std::vector<EssentialTrees::Size> EssentialTrees::answer(
    const tree::TreeView& own_tree, exec::View<const Multipole> multipoles, const WalkRules& rules,
    exec::View<const Viewpoint> visitors, const std::vector<domain::SendCount>& askers) {
  std::vector<Index> visitor_starts{0};
  for (const domain::SendCount& peer : askers)
    visitor_starts.push_back(visitor_starts.back() + peer.count);
  const exec::Buffer<Index> starts(visitor_starts);
  const Index blocks = own_tree.blocks.size();
  const exec::Scratch<std::uint32_t> marks(std::ssize(askers) * blocks);
  exec::fill(marks.view(), 0);
  const bool expands = multipoles.size() > 0;
  if (own_tree.drift > 0) {
    mark_opened<true>({own_tree, rules, visitors, starts.view(), marks.view()}, expands);
  } else {
    mark_opened<false>({own_tree, rules, visitors, starts.view(), marks.view()}, expands);
  }

  const Index items = marks.view().size();
  const exec::Scratch<LocalIndex> offsets(2 * items + 1);
  exec::launch(items + 1, CountExports{own_tree.blocks, marks.view(), offsets.view()});
  exec::start_scan(offsets.view());
  const std::size_t count = askers.size();
  std::vector<LocalIndex> edges;
  for (std::size_t i = 0; i <= 2 * count; ++i) edges.push_back(static_cast<LocalIndex>(i * blocks));
  const exec::Buffer<LocalIndex> on_device(edges);
  edges = exec::download(exec::gathered<LocalIndex>(offsets.view(), on_device.view()).view());

  leaving_blocks_.reset(edges[count]);
  leaving_ghosts_.reset(edges.back() - edges[count]);
  if (own_tree.drift > 0) {
    exec::launch(items, ExportBlocks<true>{own_tree, marks.view(), offsets.view(),
                                           leaving_blocks_.view(), leaving_ghosts_.view()});
  } else {
    exec::launch(items, ExportBlocks<false>{own_tree, marks.view(), offsets.view(),
                                            leaving_blocks_.view(), leaving_ghosts_.view()});
  }
  if (expands) {
    leaving_multipoles_.reset(leaving_blocks_.size() * tree::kOctants);
    exec::launch(items * tree::kOctants, ExportMultipoles{marks.view(), offsets.view(), multipoles,
                                                          leaving_multipoles_.view()});
  }
  std::vector<Size> sizes(count);
  for (std::size_t i = 0; i < count; ++i)
    sizes[i] = {edges[i + 1] - edges[i], edges[count + i + 1] - edges[count + i]};
  return sizes;
}

void EssentialTrees::start_deliveries(const domain::Route& asked, const std::vector<Size>& answers,
                                      bool expands) {
  const std::vector<Size> coming = asked.replies(answers);
  const auto route_of = [&](LocalIndex Size::* part, Index each = 1) {
    std::vector<domain::SendCount> outgoing = asked.incoming(), incoming = asked.outgoing();
    for (std::size_t i = 0; i < outgoing.size(); ++i) outgoing[i].count = answers[i].*part * each;
    for (std::size_t i = 0; i < incoming.size(); ++i) incoming[i].count = coming[i].*part * each;
    return domain::Route(outgoing, incoming);
  };
  joints_ = exec::divide_up(std::max<Index>(std::ssize(coming) - 1, 0), tree::kOctants - 1);
  Size end{static_cast<LocalIndex>(joints_), 0};
  std::vector<LocalIndex> first_blocks, first_ghosts;
  for (const Size& size : coming) {
    first_blocks.push_back(std::exchange(end.blocks, end.blocks + size.blocks));
    first_ghosts.push_back(std::exchange(end.ghosts, end.ghosts + size.ghosts));
  }
  first_blocks_ = exec::Buffer<LocalIndex>(first_blocks);
  first_ghosts_ = exec::Buffer<LocalIndex>(first_ghosts);
  blocks_.reset(end.blocks);
  ghosts_.reset(end.ghosts);
  deliveries_.emplace_back(route_of(&Size::blocks), leaving_blocks_.view(),
                           blocks_.view().part(joints_, end.blocks - joints_));
  deliveries_.emplace_back(route_of(&Size::ghosts), leaving_ghosts_.view(), ghosts_.view());
  if (!expands) return;
  const Index of_joints = joints_ * tree::kOctants, all = blocks_.size() * tree::kOctants;
  multipoles_.reset(all);
  exec::fill(multipoles_.view().part(0, of_joints), {});
  deliveries_.emplace_back(route_of(&Size::blocks, tree::kOctants), leaving_multipoles_.view(),
                           multipoles_.view().part(of_joints, all - of_joints));
}

tree::TreeView EssentialTrees::receive() {
  for (domain::Delivery& delivery : deliveries_) delivery.await_arrivals();
  const Index count = ghosts_.size();
  for (auto* axis : {&x_, &y_, &z_}) axis->reset(count);
  mass_.reset(count);
  type_.reset(count);
  exec::launch(count, UnpackGhosts{ghosts_.view(), x_.view(), y_.view(), z_.view(), mass_.view(),
                                   type_.view()});
  const tree::TreeView joined{blocks_.view(), {},           x_.view(), y_.view(), z_.view(), {},
                              mass_.view(),   type_.view(), 0};
  if (joints_ > 0) {
    exec::launch(blocks_.size() - joints_,
                 RenumberBlocks{first_blocks_.view(), first_ghosts_.view(), blocks_.view()});
    exec::launch(1, FitJoints{{joined, blocks_.view(), {}}, first_blocks_.view()});
  }
  return joined;
}

void EssentialTrees::finish() {
  for (domain::Delivery& delivery : deliveries_) delivery.finish();
  deliveries_.clear();
}

}  // namespace parallax::gravity
