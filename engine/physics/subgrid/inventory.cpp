#include "engine/physics/subgrid/inventory.hpp"

#include "engine/domain/world.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/particles/particles.hpp"

namespace parallax::subgrid {
namespace {

struct TakeStock {
  static constexpr const char* kName = "take stock of baryons";
  static constexpr Index kWork = 8;
  exec::View<const std::uint8_t> type;
  exec::View<const float> mass;
  exec::View<const BaryonState> state;
  exec::View<const Composition> composition;

  PARALLAX_KERNEL Inventory operator()(Index i) const {
    Inventory own;
    if (type[i] == kGasType) {
      own.gas = mass[i];
      own.star_formation_rate = state[i].gas.star_formation_rate;
    } else if (type[i] == kStarType) {
      own.stars = mass[i];
      own.stars_born = state[i].star.initial_mass;
      own.star_count = 1;
    } else if (type[i] == kBlackHoleType && state[i].hole.mass > 0) {
      own.hole_particles = mass[i];
      own.holes = own.heaviest_hole = state[i].hole.mass;
      own.accretion_rate = state[i].hole.rate;
      own.hole_count = 1;
    } else {
      return own;
    }
    own.elements.add(composition[i], static_cast<double>(mass[i]));
    return own;
  }
};

}  // namespace

Inventory Inventory::of(const Particles& particles) {
  return domain::merged(exec::reduce(
      particles.size(), TakeStock{particles.type.view(), particles.mass.view(),
                                  particles.baryons.view(), particles.composition.view()}));
}

}  // namespace parallax::subgrid
