#include "engine/physics/conduction/solve.hpp"

#include <cmath>

#include "engine/exec/reduce.hpp"

// With the exchange L, the change c of the energies u solves (1 + L) c = -L u. Inner products are
// weighted by mass.
namespace parallax::conduction {
namespace {

/// Gas with less than this share of the mean energy is solved as precisely as gas that has it.
constexpr double kColdShare = 1e-6;

/// Where heat is concentrated, the first residuals are far greater than the energies, and their
/// rounding makes or loses heat. If that is over this share, the solve goes on from a new residual.
constexpr double kRefineAbove = 2e-7;
constexpr int kMostRounds = 4;

struct Unknown {
  float energy, change, residual, per_diagonal;

  /// This is -L (u + c), which only moves heat. So energy is conserved whatever the tolerance, and
  /// conduction that is weaker than the tolerance still acts.
  [[nodiscard]] PARALLAX_KERNEL float gain() const { return change + residual; }
};

/// The vectors of the solve, by row of the gas.
struct Vectors {
  Selection gas;
  RowMap rows;
  exec::View<const float> masses;  ///< By particle.
  exec::View<Unknown> unknowns;
  exec::View<float> direction;
  exec::View<Loss<float>> losses;  ///< L times the direction.

  [[nodiscard]] PARALLAX_KERNEL LocalIndex row(Index j) const { return rows(gas[j]); }
  [[nodiscard]] PARALLAX_KERNEL float mass(Index j) const { return masses[gas[j]]; }
};

struct Content {
  double mass = 0, heat = 0;

  PARALLAX_KERNEL void merge(const Content& other) {
    mass += other.mass;
    heat += other.heat;
  }
};

struct Misfit {
  double norm = 0;  ///< Of the residual, squared and preconditioned.
  float worst = 0;

  PARALLAX_KERNEL static Misfit of(const Unknown& unknown, double mass, float cold) {
    return {mass * unknown.residual * unknown.residual * unknown.per_diagonal,
            exec::abs(unknown.residual) / exec::max(unknown.energy + unknown.change, cold)};
  }

  PARALLAX_KERNEL void merge(const Misfit& other) {
    norm += other.norm;
    worst = exec::max(worst, other.worst);
  }
};

struct TakeEnergies {
  static constexpr const char* kName = "conduction: take energies";
  static constexpr Index kWork = 2;
  Vectors vectors;
  sph::Prediction now;

  PARALLAX_KERNEL Content operator()(Index j) const {
    const LocalIndex i = vectors.row(j);
    vectors.unknowns[i] = {now.energy({vectors.gas[j], i}), 0, 0, 0};
    const double mass = vectors.mass(j);
    return {mass, mass * vectors.unknowns[i].energy};
  }
};

struct GuessEnergies {
  static constexpr const char* kName = "conduction: guess";
  Vectors vectors;

  PARALLAX_KERNEL void operator()(Index j) const {
    const LocalIndex i = vectors.row(j);
    Unknown& unknown = vectors.unknowns[i];
    vectors.direction[i] = unknown.energy + unknown.change;
    unknown.change = vectors.direction[i] - unknown.energy;
  }
};

struct FindResiduals {
  static constexpr const char* kName = "conduction: residuals";
  static constexpr Index kWork = 2;
  Vectors vectors;
  float cold;

  PARALLAX_KERNEL Misfit operator()(Index j) const {
    const LocalIndex i = vectors.row(j);
    const Loss<float>& loss = vectors.losses[i];
    Unknown& unknown = vectors.unknowns[i];
    unknown.residual = -unknown.change - loss.heat;
    unknown.per_diagonal = 1 / (1 + loss.conductance);
    return Misfit::of(unknown, vectors.mass(j), cold);
  }
};

struct TurnDirection {
  static constexpr const char* kName = "conduction: turn";
  Vectors vectors;
  float kept;

  PARALLAX_KERNEL void operator()(Index j) const {
    const LocalIndex i = vectors.row(j);
    const Unknown& unknown = vectors.unknowns[i];
    vectors.direction[i] =
        exec::fma(kept, vectors.direction[i], unknown.residual * unknown.per_diagonal);
  }
};

struct Curvature {
  static constexpr const char* kName = "conduction: curvature";
  Vectors vectors;

  PARALLAX_KERNEL exec::Sum<double> operator()(Index j) const {
    const LocalIndex i = vectors.row(j);
    const double direction = vectors.direction[i];
    return {vectors.mass(j) * direction * (direction + vectors.losses[i].heat)};
  }
};

struct Descend {
  static constexpr const char* kName = "conduction: descend";
  static constexpr Index kWork = 2;
  Vectors vectors;
  float length, cold;

  PARALLAX_KERNEL Misfit operator()(Index j) const {
    const LocalIndex i = vectors.row(j);
    Unknown& unknown = vectors.unknowns[i];
    unknown.change = exec::fma(length, vectors.direction[i], unknown.change);
    unknown.residual =
        exec::fma(-length, vectors.direction[i] + vectors.losses[i].heat, unknown.residual);
    return Misfit::of(unknown, vectors.mass(j), cold);
  }
};

struct HeatMade {
  static constexpr const char* kName = "conduction: heat made";
  Vectors vectors;

  PARALLAX_KERNEL exec::Sum<double> operator()(Index j) const {
    const LocalIndex i = vectors.row(j);
    return {static_cast<double>(vectors.mass(j)) * vectors.unknowns[i].gain()};
  }
};

struct GiveEnergies {
  static constexpr const char* kName = "conduction: give energies";
  Vectors vectors;
  exec::View<GasState> gas;
  float to_stored;

  PARALLAX_KERNEL void operator()(Index j) const {
    const LocalIndex i = vectors.row(j);
    gas[i].energy = exec::fma(vectors.unknowns[i].gain(), to_stored, gas[i].energy);
  }
};

template <class Kernel>
auto over_all_gas(const Kernel& kernel) {
  return domain::merged(exec::reduce(kernel.vectors.gas.count, kernel));
}

/// Improves the changes by conjugate gradients, and counts the iterations in `outcome`.
void iterate(const Vectors& vectors, Exchange& exchange, const ConductionConfig& config, float cold,
             Outcome& outcome) {
  exec::launch(vectors.gas.count, GuessEnergies{vectors});
  exchange.apply(vectors.direction, vectors.losses);
  Misfit misfit = over_all_gas(FindResiduals{vectors, cold});
  for (double kept = 0; misfit.worst > config.tolerance && std::isfinite(misfit.norm) &&
                        outcome.iterations < config.max_iterations;
       ++outcome.iterations) {
    exec::launch(vectors.gas.count, TurnDirection{vectors, static_cast<float>(kept)});
    exchange.apply(vectors.direction, vectors.losses);
    const double before = misfit.norm;
    const double length = before / over_all_gas(Curvature{vectors}).value;
    misfit = over_all_gas(Descend{vectors, static_cast<float>(length), cold});
    kept = misfit.norm / before;
  }
  outcome.residual = std::isfinite(misfit.norm) ? misfit.worst : NAN;
}

}  // namespace

Outcome solve(sph::Passes& step, Exchange& exchange, const ConductionConfig& config) {
  const exec::Scratch<Unknown> unknowns(step.now.gas.size());
  const exec::Scratch<float> direction(step.now.gas.size());
  const exec::Scratch<Loss<float>> losses(step.now.gas.size());
  const Vectors vectors{step.active,     step.now.row,     step.now.mass,
                        unknowns.view(), direction.view(), losses.view()};
  const Content content = over_all_gas(TakeEnergies{vectors, step.now});
  const auto cold = static_cast<float>(kColdShare * content.heat / content.mass);
  if (cold == 0) return {};
  Outcome outcome;
  for (int round = 0; round < kMostRounds; ++round) {
    iterate(vectors, exchange, config, cold, outcome);
    outcome.imbalance = over_all_gas(HeatMade{vectors}).value / content.heat;
    if (!(outcome.residual <= config.tolerance && std::abs(outcome.imbalance) > kRefineAbove))
      break;
  }
  exec::launch(step.active.count, GiveEnergies{vectors, step.particles.view<GasState>().by_row,
                                               1 / step.now.comoving.energy});
  return outcome;
}

}  // namespace parallax::conduction
