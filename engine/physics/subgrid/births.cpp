#include "engine/physics/subgrid/births.hpp"

#include "base/errors.hpp"
#include "engine/domain/world.hpp"
#include "engine/exec/expand.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/exec/sort.hpp"

namespace parallax::subgrid {
namespace {

/// Each once for each of its children.
struct ListParents {
  static constexpr const char* kName = "list parents of stars";
  exec::View<const std::uint8_t> type;
  exec::View<const BaryonState> state;

  PARALLAX_KERNEL void operator()(Index i, exec::Emitter<LocalIndex>& emit) const {
    if (type[i] != kGasType) return;
    for (std::uint32_t k = 0; k < state[i].gas.unborn; ++k) emit(static_cast<LocalIndex>(i));
  }
};

/// The children are copies of their parents so far. The first of each sees to its siblings.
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
    InterstellarState& gas = baryons.state[parent].gas;
    for (auto child = static_cast<LocalIndex>(first_child + j); gas.unborn > 0;
         --gas.unborn, ++child) {
      id[child] += stride * ++gas.children;
      baryons.mass[child] = gas.star_mass;
      baryons.mass[parent] -= gas.star_mass;
      changes.energy.sinks -= baryons.end_gas(child, kStarType);
      baryons.state[child].star = {baryons.now.myr, 0, gas.star_mass, 0};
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
    return baryons.is_husk(i) ? exec::kNotChosen : i;
  }
};

struct JumpToCentres {
  static constexpr const char* kName = "pin black holes";
  exec::View<const std::uint8_t> type;
  double per_quantum;
  exec::View<BaryonState> state;
  exec::View<Position> position;

  PARALLAX_KERNEL void operator()(Index i) const {
    if (type[i] != kBlackHoleType) return;
    position[i] += (state[i].hole.jump.as<double>() * per_quantum).as<std::int64_t>();
    state[i].hole.jump = {};
  }
};

}  // namespace

Changes bear_stars(Particles& particles, const Instant& now, const Lineage& lineage) {
  const Index before = particles.size();
  exec::Buffer<LocalIndex> parents;
  exec::expand(before, ListParents{particles.type.view(), particles.baryons.view()}, parents);
  if (before + parents.size() > kMostLocalParticles)
    throw RunError("new stars take a rank past {} particles: use more ranks", kMostLocalParticles);
  particles.for_each_field([&]<class T>(const char* /*name*/, exec::Buffer<T>& field) {
    if (field.size() == 0) return;
    field.resize(before + parents.size());
    exec::launch(parents.size(), exec::Gather<T>{field.view(), parents.view(),
                                                 field.view().part(before, parents.size())});
  });
  return domain::merged(exec::reduce(
      parents.size(),
      BearStars{Baryons::of(particles, now, 0), parents.view(), static_cast<LocalIndex>(before),
                lineage.stride, particles.id.view()}));
}

Changes remove_husks(Particles& particles, const Instant& now) {
  exec::Buffer<LocalIndex> living;
  exec::select(particles.size(), PickLiving{Baryons::of(particles, now, 0)}, living);
  Changes changes;
  changes.events.removed = particles.size() - living.size();
  particles.for_each_field([&](const char* /*name*/, auto& field) {
    if (field.size() == 0 || changes.events.removed == 0) return;
    exec::permute(field.view(), living.view());
    field.resize(living.size());
  });
  return domain::merged(changes);
}

void pin_black_holes(Particles& particles) {
  exec::launch(particles.size(),
               JumpToCentres{particles.type.view(), 1 / particles.frame.quantum(),
                             particles.baryons.view(), particles.position.view()});
}

}  // namespace parallax::subgrid
