#include "engine/io/transfer_baryons.hpp"

#include <algorithm>

#include "engine/physics/subgrid/scales.hpp"
#include "engine/physics/subgrid/yields.hpp"

namespace parallax::run {
namespace {

using io::BaryonField;

/// One particle's row of an IC's fields.
struct BaryonRow {
  const io::BaryonArrays& fields;
  int type;
  std::size_t row;

  [[nodiscard]] const float* find(BaryonField field) const {
    const auto found = fields.find({type, field});
    return found == fields.end() ? nullptr
                                 : &found->second[row * io::field_of(found->first).columns];
  }
  [[nodiscard]] double value_or(BaryonField field, double fallback) const {
    return find(field) != nullptr ? *find(field) : fallback;
  }

  [[nodiscard]] Composition composition(double metallicity) const {
    Composition shares;
    if (const float* given = find(BaryonField::kElements)) {
      std::copy_n(given, kElements, shares.of);
    } else {
      shares.add(subgrid::scaled_solar(value_or(BaryonField::kMetallicity, metallicity)));
    }
    return shares;
  }

  [[nodiscard]] BaryonState state(float mass, double start,
                                  const subgrid::Parameters& config) const {
    const subgrid::Scales scales(config.cosmology);
    const double now = scales.myr_at(start);
    const auto single = [&](BaryonField field, double factor) {
      return static_cast<float>(factor * value_or(field, 0));
    };
    BaryonState state{};
    if (type == kGasType) {
      const double flight = config.subgrid.winds.enabled ? scales.myr_per_time() : 0;
      state.gas = {now,
                   0,
                   0,
                   std::max(0.0F, single(BaryonField::kWindTime, flight)),
                   mass / static_cast<float>(config.subgrid.star_formation.generations),
                   0,
                   0};
    } else if (type == kStarType) {
      const double birth = scales.myr_at(value_or(BaryonField::kFormationTime, 0));
      state.star = {birth, static_cast<float>(now - birth), single(BaryonField::kInitialMass, 1),
                    0};
    } else if (config.subgrid.black_holes.enabled) {
      state.hole = {now, value_or(BaryonField::kHoleMass, 0), 0, 0, 0, {}, 0};
    }
    return state;
  }
};

double stored_value(BaryonField field, const BaryonState& state, const Composition& composition,
                    const subgrid::Scales& scales) {
  switch (field) {
    case BaryonField::kElectrons:
      return state.gas.electrons;
    case BaryonField::kStarFormationRate:
      return state.gas.star_formation_rate * scales.solar_rate();
    case BaryonField::kWindTime:
      return state.gas.wind_time / scales.myr_per_time();
    case BaryonField::kFormationTime:
      return scales.time_at(state.star.birth);
    case BaryonField::kInitialMass:
      return state.star.initial_mass;
    case BaryonField::kHoleMass:
      return state.hole.mass;
    case BaryonField::kAccretionRate:
      return state.hole.rate * scales.myr_per_time();
    default:
      return composition.metals();
  }
}

}  // namespace

void upload_baryons(const io::BaryonArrays& fields, double start, const subgrid::Parameters& config,
                    Particles& particles) {
  constexpr Index kRows = 1 << 16;
  particles.baryons.reset(particles.size());
  particles.composition.reset(particles.size());
  std::array<std::size_t, kParticleTypes> rows{};
  for (Index first = 0; first < particles.size(); first += kRows) {
    const Index count = std::min(kRows, particles.size() - first);
    const std::vector<std::uint8_t> types =
        exec::download(particles.type.view().part(first, count));
    const std::vector<float> masses = exec::download(particles.mass.view().part(first, count));
    std::vector<BaryonState> states(count);
    std::vector<Composition> compositions(count);
    for (Index i = 0; i < count; ++i) {
      if (std::ranges::count(kBaryonTypes, types[i]) == 0) continue;
      const BaryonRow row{fields, types[i], rows[types[i]]++};
      states[i] = row.state(masses[i], start, config);
      compositions[i] = row.composition(config.subgrid.initial_metallicity);
    }
    exec::upload<BaryonState>(states, particles.baryons.view().part(first, count));
    exec::upload<Composition>(compositions, particles.composition.view().part(first, count));
  }
}

std::vector<io::BaryonKey> baryon_fields_of(const SubgridConfig& config) {
  std::vector<io::BaryonKey> keys;
  std::ranges::copy_if(io::kBaryonKeys, std::back_inserter(keys), [&](io::BaryonKey key) {
    if (key.first == kBlackHoleType) return config.black_holes.enabled;
    if (key.second == BaryonField::kElectrons) return config.cooling.enabled;
    if (key.second == BaryonField::kStarFormationRate) return config.star_formation.enabled;
    return key.second == BaryonField::kWindTime ? config.winds.enabled : config.enabled();
  });
  return keys;
}

void download_baryons(const Particles& particles, Index first, const subgrid::Parameters& config,
                      io::ParticleArrays& arrays) {
  if (!config.subgrid.enabled()) return;
  const subgrid::Scales scales(config.cosmology);
  const Index count = std::ssize(arrays.ids);
  const auto states = exec::download(particles.baryons.view().part(first, count));
  const auto compositions = exec::download(particles.composition.view().part(first, count));
  for (const io::BaryonKey& key : baryon_fields_of(config.subgrid)) {
    std::vector<float>& values = arrays.baryons[key];
    for (Index i = 0; i < count; ++i) {
      if (arrays.types[i] != key.first) continue;
      if (key.second == BaryonField::kElements) {
        std::ranges::copy(compositions[i].of, std::back_inserter(values));
      } else {
        values.push_back(
            static_cast<float>(stored_value(key.second, states[i], compositions[i], scales)));
      }
    }
  }
}

}  // namespace parallax::run
