#include "engine/physics/subgrid/inventory.hpp"

#include "engine/domain/world.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/particles/particles.hpp"
#include "engine/physics/subgrid/fields.hpp"

namespace parallax::subgrid {
namespace {

struct SumInventory {
  static constexpr const char* kName = "sum up baryons";
  static constexpr Index kWork = 8;
  exec::View<const std::uint8_t> type;
  exec::View<const float> mass;
  Records<const InterstellarState> gas;
  Records<const StarState> stars;
  Records<const BlackHoleState> holes;
  Records<const Composition> composition;

  PARALLAX_KERNEL Inventory operator()(Index i) const {
    Inventory own;
    if (type[i] == kGasType) {
      own.gas = mass[i];
      own.star_formation_rate = gas[i].star_formation_rate;
    } else if (type[i] == kStarType) {
      own.stars = mass[i];
      own.stars_born = stars[i].initial_mass;
      own.star_count = 1;
    } else if (type[i] == kBlackHoleType && holes[i].mass > 0) {
      own.hole_particles = mass[i];
      own.holes = own.heaviest_hole = holes[i].mass;
      own.accretion_rate = holes[i].rate;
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
  return domain::merged(
      exec::reduce(particles.size(),
                   SumInventory{particles.type.view(), particles.mass.view(),
                                particles.view<InterstellarState>(), particles.view<StarState>(),
                                particles.view<BlackHoleState>(), particles.view<Composition>()}));
}

}  // namespace parallax::subgrid
