#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "engine/physics/subgrid/config.hpp"

// Checks that an IC suits the subgrid physics that is asked for.
namespace parallax {
namespace {

using io::BaryonField;

/// `fault` says what is wrong with a row, or gives null.
template <class Fault>
void check_rows(const io::ParticleArrays& particles, io::BaryonKey key, const Fault& fault) {
  const auto found = particles.baryons.find(key);
  if (found == particles.baryons.end()) return;
  const io::Field& field = io::field_of(key);
  for (std::size_t i = 0, row = 0; i < particles.size(); ++i) {
    if (particles.types[i] != key.first) continue;
    const auto values = std::span(found->second).subspan(field.columns * row++, field.columns);
    const bool finite = std::ranges::all_of(values, [](float x) { return std::isfinite(x); });
    if (const char* words = finite ? fault(values, particles.masses[i]) : "is not finite")
      throw InputError("the {} of particle {} {}", field.name, particles.ids[i], words);
  }
}

void check_compositions(const io::ParticleArrays& particles) {
  for (const int type : kBaryonTypes) {
    check_rows(particles, {type, BaryonField::kMetallicity}, [](auto row, float) {
      return row[0] < 0 || row[0] > 0.9F ? "is no share of its mass, from 0 to 0.9" : nullptr;
    });
    check_rows(particles, {type, BaryonField::kElements}, [](auto row, float) {
      const bool whole = std::abs(std::reduce(row.begin(), row.end()) - 1) < 1e-3F;
      return whole && std::ranges::min(row) >= 0 ? nullptr : "must be shares that add up to 1";
    });
  }
}

void check_stars(const StellarEvolutionConfig& evolution, const InitialState& state) {
  const io::ParticleArrays& particles = state.ic.particles;
  const io::BaryonKey birth{kStarType, BaryonField::kFormationTime};
  const io::BaryonKey born{kStarType, BaryonField::kInitialMass};
  const double start = state.start;
  check_rows(particles, birth, [&](auto row, float) {
    if (state.volume.cosmology && row[0] < 0) return "is no scale factor";
    return row[0] > start + 1e-6 * std::abs(start) ? "is after the start" : nullptr;
  });
  check_rows(particles, born, [](auto row, float mass) {
    return row[0] != 0 && row[0] < 0.999F * mass ? "is below its mass" : nullptr;
  });
  if (!evolution.enabled || state.census.counts[kStarType] == 0) return;
  if (particles.baryons.contains(birth) != particles.baryons.contains(born))
    throw InputError("the IC's stars need both StellarFormationTime and InitialMass, or neither");
  if (!particles.baryons.contains(birth))
    logging::warn("the IC's stars have no StellarFormationTime, so they do not evolve");
}

void check_black_holes(const BlackHoleConfig& holes, const io::Census& census,
                       const io::ParticleArrays& particles) {
  if (!holes.enabled) return;
  if (holes.seeding && census.counts[1] == 0)
    throw InputError("black_holes.seeding needs dark matter of type 1, to find halos in");
  const io::BaryonKey own_mass{kBlackHoleType, BaryonField::kHoleMass};
  if (census.counts[kBlackHoleType] > 0 && !particles.baryons.contains(own_mass)) {
    throw InputError(
        "with [black_holes], type 5 is black holes, but the IC's has no BH_Mass: add it, or give "
        "those particles another type");
  }
  check_rows(particles, own_mass, [](auto row, float mass) {
    return row[0] > 0 && mass > 0 ? nullptr : "and its Masses must be above 0";
  });
}

}  // namespace

void SubgridConfig::resolve(InitialState& state) {
  if (!enabled()) return;
  constexpr const char* kModels = "cooling, stellar evolution and black holes need";
  if (state.census.counts[kGasType] == 0)
    throw InputError("{} gas (type 0), but the IC has none", kModels);
  if (state.volume.code_units()) throw InputError("{} physical units, not code units", kModels);
  if (std::abs(state.gamma - kMonatomicGamma) > 1e-4)
    throw InputError("{} hydro.gamma = 5/3, not {}", kModels, state.gamma);
  check_compositions(state.ic.particles);
  check_stars(stellar_evolution, state);
  check_black_holes(black_holes, state.census, state.ic.particles);
  state.new_types[kStarType] = star_formation.enabled;
  state.new_types[kBlackHoleType] = black_holes.enabled;
}

}  // namespace parallax
