#include "engine/physics/subgrid/input.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/io/sha256.hpp"
#include "base/log.hpp"

namespace parallax::run {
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

void check_stars(const RunConfig& config, const io::Census& census,
                 const io::ParticleArrays& particles) {
  const io::BaryonKey birth{kStarType, BaryonField::kFormationTime};
  const io::BaryonKey born{kStarType, BaryonField::kInitialMass};
  const double start = *config.time.start;
  check_rows(particles, birth, [&](auto row, float) {
    if (config.cosmology && row[0] < 0) return "is no scale factor";
    return row[0] > start + 1e-6 * std::abs(start) ? "is after the start" : nullptr;
  });
  check_rows(particles, born, [](auto row, float mass) {
    return row[0] != 0 && row[0] < 0.999F * mass ? "is below its mass" : nullptr;
  });
  if (!config.subgrid.stellar_evolution.enabled || census.counts[kStarType] == 0) return;
  if (particles.baryons.contains(birth) != particles.baryons.contains(born))
    throw InputError("the IC's stars need both StellarFormationTime and InitialMass, or neither");
  if (!particles.baryons.contains(birth))
    logging::warn("the IC's stars have no StellarFormationTime, so they do not evolve");
}

void check_black_holes(const RunConfig& config, const io::Census& census,
                       const io::ParticleArrays& particles) {
  const BlackHoleConfig& holes = config.subgrid.black_holes;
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

void load_subgrid_tables(Problem& problem) {
  RunConfig& config = problem.config;
  if (config.subgrid.enabled())
    problem.tables = std::make_shared<subgrid::Tables>(subgrid::Tables::of(config.subgrid));
  const auto text = [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, TableFile>) {
      if (!value) return std::string("unset");
      problem.inputs.push_back(*value);
      return "a file with the SHA-256 " + io::sha256(*value);
    } else {
      return fmt::format("{}", value);
    }
  };
  auto values = config.subgrid.values();
  // A checkpoint has the keys of those models alone that are on.
  std::ranges::partition(values,
                         [](const auto& entry) { return entry.first.ends_with(".enabled"); });
  for (const auto& [key, value] : values) config.physics.emplace_back(key, std::visit(text, value));
}

void check_subgrid_input(const RunConfig& config, const io::Census& census,
                         const io::ParticleArrays& particles) {
  if (!config.subgrid.enabled()) return;
  constexpr const char* kModels = "cooling, stellar evolution and black holes need";
  if (census.counts[kGasType] == 0)
    throw InputError("{} gas (type 0), but the IC has none", kModels);
  if (config.length_unit == LengthUnit::kCode)
    throw InputError("{} physical units, not code units", kModels);
  if (std::abs(config.hydro.gamma - kMonatomicGamma) > 1e-4)
    throw InputError("{} hydro.gamma = 5/3, not {}", kModels, config.hydro.gamma);
  check_compositions(particles);
  check_stars(config, census, particles);
  check_black_holes(config, census, particles);
}

io::TypeCounts allow_for_new_types(RunConfig& config, io::TypeCounts counts) {
  const SubgridConfig& subgrid = config.subgrid;
  for (const int type : {kStarType, kBlackHoleType}) {
    const bool made =
        type == kStarType ? subgrid.star_formation.enabled : subgrid.black_holes.enabled;
    if (!made) continue;
    ++counts[type];
    for (auto* lengths : {&config.gravity.softening, &config.gravity.max_physical_softening}) {
      if (lengths->size() < 2) continue;
      lengths->resize(kParticleTypes);
      if ((*lengths)[type] == 0) (*lengths)[type] = (*lengths)[kGasType];
    }
  }
  return counts;
}

}  // namespace parallax::run
