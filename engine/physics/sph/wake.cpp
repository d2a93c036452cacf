#include "engine/physics/sph/wake.hpp"

#include "engine/exec/expand.hpp"

namespace parallax::sph {
namespace {

/// A particle's "sleep" is this minus its bin. It is positive and grows with the step, so a node's
/// maximum gives its longest step.
constexpr float kSleepOfBinZero = 64;

struct SleepOfGas {
  static constexpr const char* kName = "sleep of gas";
  exec::View<const std::uint8_t> bin;

  PARALLAX_KERNEL float operator()(LocalIndex i) const { return kSleepOfBinZero - bin[i]; }
};

/// Opens only the nodes that hold a particle to wake, which for most groups are none.
struct CallNeighbours {
  static constexpr const char* kName = "call sleeping neighbours";
  static constexpr Index kWork = 256;
  Search search;
  exec::View<const float> sleep, node_sleep;
  exec::View<std::uint32_t> wanted;

  struct Caller {
    const CallNeighbours& all;
    Index group;
    Surroundings near;
    float tolerated;  ///< Neighbours with up to this sleep need not be woken.

    template <class At>
    [[nodiscard]] PARALLAX_KERNEL std::uint32_t open(At at, Index index,
                                                     const Vec3i& origin) const {
      const std::uint32_t sound = exec::bits(of_block(all.node_sleep, index, at) > tolerated);
      if (sound == 0) return 0;
      const auto reach = of_block(all.search.node_support, index, at) * kNarrowQuantum;
      return sound & near.nodes_within<false>(all.search.tree, index, origin, reach, at);
    }

    template <class At>
    PARALLAX_KERNEL void window(At at, LocalIndex first, std::uint32_t lanes,
                                const Vec3i& origin) const {
      const auto reach = at.load(all.search.support.window(first)) * kNarrowQuantum;
      const auto distance2 =
          near.box.distance2(all.search.tree.particles<false>(first, origin, at));
      for (lanes &=
           exec::bits(at.load(all.sleep.window(first)) > tolerated) & near.within(distance2, reach);
           lanes != 0; lanes &= lanes - 1)
        call(first + exec::lowest_bit(lanes), origin - near.box.centre);
    }

    PARALLAX_KERNEL void call(LocalIndex slot, const Vec3i& image) const {
      const Search& search = all.search;
      const Vec3i at = search.tree.narrow(slot) - image;
      float allowed = all.sleep[slot];
      for (int k = 0; k < search.members(group) && allowed > tolerated; ++k) {
        const LocalIndex member = search.groups.particle(group, k);
        if (all.sleep[member] + kWakeGap >= allowed) continue;
        const float radius = exec::max(search.radius(member), search.radius(slot));
        if (norm2((search.tree.narrow(member) - at).as<float>()) < radius * radius)
          allowed = all.sleep[member] + kWakeGap;
      }
      if (allowed < all.sleep[slot])
        exec::atomic::raise(all.wanted[slot],
                            static_cast<std::uint32_t>(kSleepOfBinZero - allowed));
    }
  };

  PARALLAX_KERNEL void operator()(Index group, tree::NoLists& lists) const {
    using exec::Team;
    float lightest = kSleepOfBinZero;
    for (int k = Team::rank(); k < search.members(group); k += Team::kSize)
      lightest = exec::min(lightest, sleep[search.groups.particle(group, k)]);
    const Caller caller{*this, group, search.surroundings(Team{}, group),
                        Team::min(lightest) + kWakeGap};
    search.images.sweep(search.tree, caller.near.box, search.widest(), caller, lists);
  }
};

/// Lists the calls to local particles, and then those that other ranks made to their ghosts of
/// them.
struct ListCalls {
  static constexpr const char* kName = "list wake-up calls";
  exec::View<const LocalIndex> origin, exported;
  exec::View<const std::uint32_t> wanted, returned;

  PARALLAX_KERNEL void operator()(Index item, exec::Emitter<Call>& emit) const {
    const Index j = item - origin.size();
    const LocalIndex particle = j < 0 ? origin[item] : exported[j];
    const std::uint32_t bin = j < 0 ? wanted[item] : returned[j];
    if (particle >= 0 && bin > 0) emit(Call::to(particle, bin));
  }
};

}  // namespace

exec::View<const Call> Waker::find_calls(const Particles& particles, Neighbourhood& near,
                                         const Search& search) {
  const exec::Scratch<float> sleep(near.size());
  near.spread(SleepOfGas{particles.bin.view()}, sleep.view());
  node_sleep_.find(near.tree(), tree::StoredValue{sleep.view()});
  const exec::Scratch<std::uint32_t> wanted(near.size());
  exec::fill(wanted.view(), 0);
  tree::launch_sweeps(search.groups.count(),
                      CallNeighbours{search, sleep.view(), node_sleep_.view(), wanted.view()});

  exec::View<const LocalIndex> exported;
  exec::Buffer<std::uint32_t> returned;
  if (const auto& exports = near.ghost_finder().exports()) {
    exported = exports->items();
    returned = exports->give_back<std::uint32_t>(
        exec::gathered<std::uint32_t>(wanted.view(), near.ghost_slots()).view());
  }
  exec::expand(near.size() + exported.size(),
               ListCalls{near.origin(), exported, wanted.view(), returned.view()}, calls_);
  const exec::Scratch<LocalIndex> order(calls_.size());
  exec::sort_keys(calls_.view().as<std::uint64_t>(), order.view());
  return calls_.view();
}

}  // namespace parallax::sph
