#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/particles/fields.hpp"
#include "engine/physics/subgrid/config.hpp"
#include "engine/physics/subgrid/elements.hpp"
#include "engine/physics/subgrid/scales.hpp"
#include "engine/physics/subgrid/yields.hpp"

// What gas, stars and black holes have in a run with subgrid physics. Times are in Myr, since the
// big bang or since time zero, and all else is in the engine's units.
namespace parallax {

using Composition = Elements<float>;

struct InterstellarState {
  double updated;
  float star_formation_rate;  ///< Mass per Myr.
  float electrons;            ///< Per hydrogen nucleus.
  float wind_time;            ///< For which it may still fly without gas forces.
  float star_mass;            ///< Of each star that it sheds.
  std::uint32_t children;     ///< The stars that it has shed.
  std::uint32_t unborn;       ///< Those that it sheds at the next sort.
};

struct StarState {
  double birth;
  double returned_age;  ///< At which it last gave mass to the gas.
  float initial_mass;   ///< Zero for a star that does not evolve.
  float radius;         ///< That holds its gas neighbours; zero until it is known.
};

struct BlackHoleState {
  double updated;
  double mass;  ///< The hole's own, which the particle's mass follows.
  float rate;   ///< Of accretion, in mass per Myr.
  float radius;
  float sound;  ///< In the gas around it.
  Vec3f jump;   ///< To its halo's centre, which it makes at the next sort.
  std::int64_t bin;
};

namespace subgrid {

inline constexpr const char* kAnyModel = "galaxy physics";

inline void declare_interstellar(Fields& fields, const SubgridConfig& config,
                                 const Scales& scales) {
  using Gas = InterstellarState;
  const auto start = [scales, stars = config.star_formation.generations](const HostParticle& gas) {
    gas.get<Gas>().updated = scales.myr_at(gas.time);
    gas.get<Gas>().star_mass = gas.mass / static_cast<float>(stars);
  };
  const auto solar_rate = [factor = scales.solar_rate()](const HostParticle& gas) {
    return gas.get<Gas>().star_formation_rate * factor;
  };
  const auto myr = [factor = scales.myr_per_time()](double /*a*/) { return factor; };
  const auto read_wind_time = [](const HostParticle& gas, double time) {
    gas.get<Gas>().wind_time = std::max(0.0F, static_cast<float>(gas.scale * time));
  };
  fields.add<Gas>({"baryons", kOfGas, {config.enabled(), kAnyModel}, start},
                  {{"gas.electrons",
                    &Gas::electrons,
                    {"ElectronAbundance",
                     io::units::kNone,
                     "Free electrons per hydrogen nucleus",
                     kInSnapshots,
                     {config.cooling.enabled, "cooling"}}},
                   {"gas.star_formation_rate",
                    &Gas::star_formation_rate,
                    {"StarFormationRate",
                     io::units::kSolarRate,
                     "The rate at which it forms stars",
                     kInSnapshots,
                     {config.star_formation.enabled, "star formation"}},
                    {.write = solar_rate}},
                   {"gas.wind_time",
                    &Gas::wind_time,
                    {"DelayTime",
                     io::units::kTime,
                     "The time for which a wind may still fly free",
                     kInSnapshots | kFromIcs,
                     {config.winds.enabled, "winds"}},
                    {.scale = myr, .read = read_wind_time}},
                   {"gas.updated", &Gas::updated},
                   {"gas.star_mass", &Gas::star_mass},
                   {"gas.children", &Gas::children},
                   {"gas.unborn", &Gas::unborn}});
}

inline void declare_stars(Fields& fields, const SubgridConfig& config, const Scales& scales,
                          bool expands) {
  // An IC's stars are taken to have returned all that is due at their age.
  const auto read_birth = [scales](const HostParticle& particle, double time) {
    auto& star = particle.get<StarState>();
    star.birth = scales.myr_at(time);
    star.returned_age = static_cast<float>(scales.myr_at(particle.time) - star.birth);
  };
  const auto write_birth = [scales](const HostParticle& star) {
    return scales.time_at(star.get<StarState>().birth);
  };
  const auto start = [read_birth](const HostParticle& star) { read_birth(star, 0); };
  fields.add<StarState>(
      {"baryons", kOfStars, {config.enabled(), kAnyModel}, start},
      {{"star.birth",
        &StarState::birth,
        {"StellarFormationTime", io::units::date(expands), "When it was born",
         kInSnapshots | kFromIcs},
        {.write = write_birth, .read = read_birth}},
       {"star.initial_mass",
        &StarState::initial_mass,
        {"InitialMass", io::units::kMass, "Its mass at birth; 0 for a star that does not evolve",
         kInSnapshots | kFromIcs}},
       {"star.returned_age", &StarState::returned_age},
       {"star.radius", &StarState::radius}});
}

inline void declare_black_holes(Fields& fields, const SubgridConfig& config, const Scales& scales) {
  using Hole = BlackHoleState;
  const When enabled{config.black_holes.enabled, "black holes"};
  const auto start = [scales, enabled](const HostParticle& hole) {
    if (enabled.holds) hole.get<Hole>().updated = scales.myr_at(hole.time);
  };
  const auto rate = [factor = scales.myr_per_time()](const HostParticle& hole) {
    return hole.get<Hole>().rate * factor;
  };
  fields.add<Hole>(
      {"baryons", kOfBlackHoles, {config.enabled(), kAnyModel}, start},
      {{"hole.mass",
        &Hole::mass,
        {"BH_Mass", io::units::kMass, "The hole's own mass, which an IC must give",
         kInSnapshots | kFromIcs, enabled}},
       {"hole.rate",
        &Hole::rate,
        {"BH_Mdot", io::units::kMassPerTime, "The rate of accretion", kInSnapshots, enabled},
        {.write = rate}},
       {"hole.updated", &Hole::updated},
       {"hole.radius", &Hole::radius},
       {"hole.sound", &Hole::sound},
       {"hole.jump", &Hole::jump},
       {"hole.bin", &Hole::bin}});
}

inline void declare_composition(Fields& fields, const SubgridConfig& config) {
  const auto set_metals = [](const HostParticle& particle, double metallicity) {
    particle.get<Composition>() = {};
    particle.get<Composition>().add(scaled_solar(metallicity));
  };
  const auto metals = [](const HostParticle& particle) {
    return particle.get<Composition>().metals();
  };
  const auto start = [set_metals, metallicity = config.initial_metallicity](
                         const HostParticle& particle) { set_metals(particle, metallicity); };
  const TypeSet left_out = config.black_holes.enabled ? 0 : kOfBlackHoles;
  // Datasets are read in this order, so an IC's elements replace its metallicity.
  fields.add<Composition>(
      {"composition", kOfGas | kOfStars | kOfBlackHoles, {config.enabled(), kAnyModel}, start},
      {{Dataset{"Metallicity",
                io::units::kNone,
                "The metals' share of the mass",
                kInSnapshots | kFromIcs,
                {},
                left_out},
        {.write = metals, .read = set_metals}},
       {"composition",
        &Composition::of,
        {"ElementMassFractions",
         io::units::kNone,
         "Ten shares of the mass: H, He, C, N, O, Ne, Mg, Si, Fe and other metals. In an IC they "
         "replace `Metallicity`",
         kInSnapshots | kFromIcs,
         {},
         left_out}}});
}

inline void declare_fields(Fields& fields, const SubgridConfig& config,
                           const std::optional<CosmologicalParameters>& cosmology) {
  const Scales scales(cosmology);
  declare_interstellar(fields, config, scales);
  declare_stars(fields, config, scales, cosmology.has_value());
  declare_black_holes(fields, config, scales);
  declare_composition(fields, config);
}

}  // namespace subgrid
}  // namespace parallax
