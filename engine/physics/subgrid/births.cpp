#include "engine/physics/subgrid/births.hpp"

#include "base/errors.hpp"
#include "engine/domain/world.hpp"
#include "engine/exec/expand.hpp"
#include "engine/exec/reduce.hpp"

namespace parallax::subgrid {
namespace {

/// Lists each parent once for each of its unborn stars.
struct ListParents {
  static constexpr const char* kName = "list parents of stars";
  exec::View<const std::uint8_t> type;
  Records<const InterstellarState> gas;

  PARALLAX_KERNEL void operator()(Index i, exec::Emitter<LocalIndex>& emit) const {
    if (type[i] != kGasType) return;
    for (std::uint32_t k = 0; k < gas[i].unborn; ++k) emit(static_cast<LocalIndex>(i));
  }
};

/// The children start as copies of their parents. One item handles all children of a parent.
struct BearStars {
  static constexpr const char* kName = "bear stars";
  static constexpr Index kWork = 8;
  Baryons baryons;
  exec::View<const LocalIndex> parents;
  LocalIndex first_child;
  std::uint64_t stride;
  exec::View<std::uint64_t> id;

  PARALLAX_KERNEL Changes operator()(Index j) const {
    const LocalIndex parent = parents[j];
    Changes changes;
    if (j > 0 && parents[j - 1] == parent) return changes;
    InterstellarState& gas = baryons.interstellar[parent];
    for (auto child = static_cast<LocalIndex>(first_child + j); gas.unborn > 0;
         --gas.unborn, ++child) {
      id[child] += stride * ++gas.children;
      baryons.mass[child] = gas.star_mass;
      baryons.mass[parent] -= gas.star_mass;
      changes.energy.sinks -= static_cast<double>(gas.star_mass) * baryons.energy(parent);
      baryons.stars[child] = {baryons.now.myr, 0, gas.star_mass, 0};
      ++changes.events.born;
    }
    return changes;
  }
};

struct PickLiving {
  static constexpr const char* kName = "pick living particles";
  Baryons baryons;

  PARALLAX_KERNEL LocalIndex operator()(Index item) const {
    const auto i = static_cast<LocalIndex>(item);
    return baryons.is_swallowed(i) ? exec::kNotChosen : i;
  }
};

struct JumpToCentres {
  static constexpr const char* kName = "pin black holes";
  exec::View<const std::uint8_t> type;
  double per_quantum;
  Records<BlackHoleState> holes;
  exec::View<Position> position;

  PARALLAX_KERNEL void operator()(Index i) const {
    if (type[i] != kBlackHoleType) return;
    position[i] += (holes[i].jump.as<double>() * per_quantum).as<std::int64_t>();
    holes[i].jump = {};
  }
};

}  // namespace

Changes bear_stars(Particles& particles, const Clock& now, const Lineage& lineage) {
  const Index before = particles.size();
  exec::Buffer<LocalIndex> parents;
  exec::expand(before,
               ListParents{particles.type.view(), particles.view<InterstellarState>().read_only()},
               parents);
  if (before + parents.size() > kMostLocalParticles)
    throw RunError("new stars take a rank past {} particles: use more ranks", kMostLocalParticles);
  particles.append_copies(parents.view(), kStarType);
  return domain::merged(exec::reduce(
      parents.size(),
      BearStars{Baryons::of(particles, now, 0), parents.view(), static_cast<LocalIndex>(before),
                lineage.stride, particles.id.view()}));
}

Changes remove_swallowed(Particles& particles, const Clock& now) {
  exec::Buffer<LocalIndex> living;
  exec::select(particles.size(), PickLiving{Baryons::of(particles, now, 0)}, living);
  Changes changes;
  changes.events.removed = particles.size() - living.size();
  if (changes.events.removed > 0) particles.reorder(living.view());
  return domain::merged(changes);
}

void pin_black_holes(Particles& particles) {
  exec::launch(particles.size(),
               JumpToCentres{particles.type.view(), 1 / particles.frame.quantum(),
                             particles.view<BlackHoleState>(), particles.position.view()});
}

}  // namespace parallax::subgrid
