#include "engine/physics/sph/ghost_finder.hpp"

#include "engine/exec/expand.hpp"
#include "engine/physics/sph/prediction.hpp"

namespace parallax::sph {
namespace {

/// If one in this many gas particles is active, most gas is a neighbour, so all of it is taken.
constexpr Index kTakeAllFromOneIn = 16;

/// Passing over this many other particles costs about as much as taking one of gas.
constexpr Index kOthersPerGas = 128;

/// The search's last correction may take a support a little beyond the margin.
constexpr float kCoveredMargin = 1.005F * kSupportMargin;

struct SupportOfGas {
  static constexpr const char* kName = "supports of nodes";
  Records<const GasState> gas;

  PARALLAX_KERNEL float operator()(Index i) const { return gas.has(i) ? gas[i].support : 0; }
};

struct PickAllGas {
  static constexpr const char* kName = "pick gas";
  exec::View<const std::uint8_t> type;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return type[i] == kGasType ? static_cast<LocalIndex>(i) : exec::kNotChosen;
  }
};

/// The moving tree, and how far its gas may reach.
struct GasTree {
  tree::TreeView tree;
  tree::Images images;
  exec::View<const float> node_support;
  float to_reach;  ///< Frame lengths, margin included, per unit of support.
  float widest;    ///< The greatest reach on any rank.
  float travel;
};

struct SurroundGroups {
  static constexpr const char* kName = "surround gas groups";
  static constexpr Index kWork = 128;
  GasTree gas_tree;
  tree::GroupsView groups;
  Records<const GasState> gas;
  exec::View<Surroundings> requests;

  PARALLAX_KERNEL void operator()(Index group) const {
    using exec::Team;
    float support = 0;
    for (int k = Team::rank(); k < groups.members(group); k += Team::kSize)
      support = exec::max(support, gas[groups.particle(group, k)].support);
    const Surroundings request = Surroundings::of(
        tree::bound_group<true>(Team{}, gas_tree.tree, groups, group, gas_tree.travel),
        Team::max(support) * gas_tree.to_reach);
    if (Team::rank() == 0) requests[group] = request;
  }
};

/// For each leaf that a request reaches, emits the requesting rank and the leaf's node in one word.
struct FindLeaves {
  static constexpr const char* kName = "find needed leaves";
  static constexpr Index kWork = 512;
  GasTree gas_tree;
  exec::View<const Surroundings> requests;
  exec::View<const Index> request_starts;  ///< Of each asker.
  exec::View<const int> askers;

  struct Finder {
    const GasTree& gas_tree;
    Surroundings near;
    std::uint64_t asker;
    exec::Emitter<std::uint64_t>& emit;

    PARALLAX_KERNEL std::uint32_t open(Index index, const Vec3i& origin) {
      const tree::TreeView& tree = gas_tree.tree;
      const exec::Floats reach = of_block(gas_tree.node_support, index) * gas_tree.to_reach;
      const std::uint32_t opened =
          exec::bits(reach > 0) &
          (tree.drift > 0 ? near.nodes_within<true>(tree, index, origin, reach)
                          : near.nodes_within<false>(tree, index, origin, reach));
      for (int k = 0; k < tree::kOctants; ++k) {
        if ((opened >> k & 1) != 0 && tree.blocks[index].children[k] == tree::kNone)
          emit(asker << 32 | static_cast<std::uint64_t>(index * tree::kOctants + k));
      }
      return opened;
    }
    PARALLAX_KERNEL static void leaf(LocalIndex /*first*/, LocalIndex /*end*/,
                                     const Vec3i& /*origin*/) {}
  };

  PARALLAX_KERNEL void operator()(Index i, exec::Emitter<std::uint64_t>& emit) const {
    const int asker = askers[exec::count_up_to(request_starts, i) - 1];
    Finder finder{gas_tree, requests[i], static_cast<std::uint64_t>(asker), emit};
    gas_tree.images.walk(gas_tree.tree, requests[i].box, gas_tree.widest + gas_tree.travel, finder);
  }
};

/// Emits the requesting rank and the index of each gas particle in a leaf. Repeated leaves are
/// skipped.
struct ListGasOfLeaves {
  static constexpr const char* kName = "list needed gas";
  static constexpr Index kWork = 4;
  tree::TreeView tree;
  exec::View<const std::uint64_t> leaves;

  PARALLAX_KERNEL void operator()(Index j, exec::Emitter<std::uint64_t>& emit) const {
    if (j > 0 && leaves[j] == leaves[j - 1]) return;
    const auto node = static_cast<std::uint32_t>(leaves[j]);
    const LocalIndex* first = tree.blocks[node / tree::kOctants].first + node % tree::kOctants;
    for (LocalIndex i = first[0]; i < first[1]; ++i) {
      if (tree.type[i] == kGasType) emit(leaves[j] >> 32 << 32 | static_cast<std::uint64_t>(i));
    }
  }
};

/// Splits each word into the particle's index and the requesting rank, which stays in `needed`.
struct SplitNeeds {
  static constexpr const char* kName = "split needs";
  exec::View<std::uint64_t> needed;
  exec::View<LocalIndex> particles;

  PARALLAX_KERNEL void operator()(Index j) const {
    particles[j] = static_cast<LocalIndex>(needed[j] & 0xFFFFFFFF);
    needed[j] >>= 32;
  }
};

}  // namespace

void GhostFinder::note_supports(const Particles& particles, const tree::Tree& tree,
                                Selection changed) {
  if (supports_.known()) supports_.raise(tree, changed, SupportOfGas{particles.view<GasState>()});
}

const tree::NodeMaxima& GhostFinder::node_supports(const Particles& particles,
                                                   const tree::Tree& tree) {
  if (!supports_.known()) supports_.find(tree, SupportOfGas{particles.view<GasState>()});
  return supports_;
}

void GhostFinder::find(const Particles& particles, const LocalTree& where, Selection active,
                       bool all_active) {
  const Index gas = particles.view<GasState>().by_row.size();
  takes_all_ = all_active ||
               active.count * kTakeAllFromOneIn >= gas + (particles.size() - gas) / kOthersPerGas;
  if (takes_all_ && all_active) {
    exec::select(particles.size(), PickAllGas{particles.type.view()}, active.count, own_);
  } else if (takes_all_) {
    exec::select(particles.size(), PickAllGas{particles.type.view()}, own_);
  }
  if (complete()) return;

  node_supports(particles, where.tree);
  const double length = particles.frame.length;
  const auto to_reach = static_cast<float>(kCoveredMargin / length);
  const GasTree gas_tree{where.tree.view(particles, where.age.drift),
                         tree::Images::of(particles.frame),
                         supports_.view(),
                         to_reach,
                         domain::greatest(supports_.greatest()) * to_reach,
                         static_cast<float>(where.age.drift * where.age.speed / length)};
  const tree::GroupsView groups = groups_.form(where.tree, gas_tree.tree, active, 1);
  const exec::Scratch<Surroundings> requests(groups.size());
  exec::launch_teams(groups.size(),
                     SurroundGroups{gas_tree, groups, particles.view<GasState>(), requests.view()});

  // Lists the gas that the requests reach in `found`, and the rank that wants each in `needed_`.
  const auto answer = [&](exec::View<const Surroundings> asked,
                          const std::vector<domain::SendCount>& peers,
                          exec::Buffer<LocalIndex>& found) {
    std::vector<Index> starts{0};
    std::vector<int> ranks;
    for (const domain::SendCount& peer : peers) {
      starts.push_back(starts.back() + peer.count);
      ranks.push_back(peer.rank);
    }
    const exec::Scratch<Index> request_starts(std::ssize(starts));
    const exec::Scratch<int> askers(std::ssize(ranks));
    exec::upload<Index>(starts, request_starts.view());
    exec::upload<int>(ranks, askers.view());
    exec::expand(asked.size(), FindLeaves{gas_tree, asked, request_starts.view(), askers.view()},
                 leaves_);
    const exec::Scratch<LocalIndex> order(leaves_.size());
    exec::sort_keys(leaves_.view(), order.view());
    exec::expand(leaves_.size(), ListGasOfLeaves{gas_tree.tree, leaves_.view()}, needed_);
    found.reset(needed_.size());
    exec::launch(needed_.size(), SplitNeeds{needed_.view(), found.view()});
  };
  if (!takes_all_) answer(requests.view(), {{domain::rank(), groups.size()}}, own_);
  if (domain::alone()) return;

  const domain::SendList asking = domain::send_to_neighbours(
      where.owners, groups.size(),
      domain::AroundBoxes<Surroundings>{requests.view(), gas_tree.widest + gas_tree.travel});
  exec::Buffer<LocalIndex> leaving;
  answer(asking.fetch<Surroundings>(requests.view()).view(), asking.route().incoming(), leaving);
  exports_.emplace(std::move(leaving), needed_.view());
}

}  // namespace parallax::sph
