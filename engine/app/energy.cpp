#include "engine/app/energy.hpp"

#include <cmath>

#include "engine/domain/world.hpp"
#include "engine/exec/reduce.hpp"
#include "engine/physics/sph/fields.hpp"

namespace parallax::run {
namespace {

struct Moments {
  double twice_kinetic = 0;
  double momentum_scale = 0;
  Vec3d momentum{};
  double thermal = 0, twice_magnetic = 0;  ///< As stored.

  PARALLAX_KERNEL void merge(const Moments& other) {
    twice_kinetic += other.twice_kinetic;
    momentum_scale += other.momentum_scale;
    momentum += other.momentum;
    thermal += other.thermal;
    twice_magnetic += other.twice_magnetic;
  }
};

struct SumMoments {
  static constexpr const char* kName = "sum energies";
  static constexpr Index kWork = 4;
  exec::View<const Vec3f> velocity;
  exec::View<const float> mass;
  Records<const GasState> gas;
  exec::View<const MagneticState> magnetism;  ///< By row.

  PARALLAX_KERNEL Moments operator()(Index i) const {
    const Vec3d u = velocity[i].as<double>();
    const double m = mass[i];
    Moments own{m * norm2(u), m * exec::sqrt(norm2(u)), u * m};
    if (!gas.has(i)) return own;
    const LocalIndex row = gas.row(i);
    own.thermal = m * gas.by_row[row].energy;
    if (magnetism.size() > 0)
      own.twice_magnetic = m * gas.by_row[row].density * norm2(magnetism[row].field.as<double>());
    return own;
  }
};

}  // namespace

std::optional<EnergyRecord> EnergyBalance::update(const Particles& particles,
                                                  const Particles& distant, double time, double a,
                                                  std::optional<double> comoving_potential,
                                                  double added) {
  Moments own;
  for (const Particles* set : {&particles, &distant}) {
    own.merge(exec::reduce(set->size(),
                           SumMoments{set->velocity.view(), set->mass.view(), set->view<GasState>(),
                                      set->view<MagneticState>().by_row}));
  }
  const Moments moments = domain::merged(own);
  const double kinetic = moments.twice_kinetic / (2 * a * a);
  const double thermal = moments.thermal * std::pow(a, 3 - 3 * gamma_);
  const double magnetic = moments.twice_magnetic / (2 * a);
  const double loss = kinetic + (3 * gamma_ - 4) * thermal;
  const bool first = last_a_ == 0;
  if (!first) work_ += (a - last_a_) * (loss + last_loss_) / 2;
  last_a_ = a;
  last_loss_ = loss;
  if (!comoving_potential) return {};

  const double conserved = a * (kinetic + thermal + magnetic) + *comoving_potential + work_ - added;
  if (first) initial_ = conserved;
  return EnergyRecord{time,
                      kinetic,
                      *comoving_potential / a,
                      conserved - initial_,
                      moments.momentum,
                      moments.momentum_scale,
                      thermal,
                      magnetic};
}

void EnergyBalance::exchange(Archive& archive) {
  archive.value("energy.initial", initial_);
  archive.value("energy.last_a", last_a_);
  archive.value("energy.last_loss", last_loss_);
  archive.value("energy.work", work_);
}

}  // namespace parallax::run
