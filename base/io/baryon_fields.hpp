#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "base/io/field.hpp"
#include "base/particle_types.hpp"

namespace parallax::io {

/// The datasets of subgrid physics that are checked in an IC, or measured by the suites.
enum class BaryonField : std::uint8_t {
  kMetallicity,
  kElements,
  kElectrons,
  kStarFormationRate,
  kWindTime,
  kFormationTime,
  kInitialMass,
  kHoleMass,
  kAccretionRate
};

inline constexpr std::array kBaryonFields{Field{"Metallicity", 1, units::kNone},
                                          Field{"ElementMassFractions", kElements, units::kNone},
                                          Field{"ElectronAbundance", 1, units::kNone},
                                          Field{"StarFormationRate", 1, units::kSolarRate},
                                          Field{"DelayTime", 1, units::kTime},
                                          Field{"StellarFormationTime", 1, units::kNone},
                                          Field{"InitialMass", 1, units::kMass},
                                          Field{"BH_Mass", 1, units::kMass},
                                          Field{"BH_Mdot", 1, units::kMassPerTime}};

/// A particle type and one of its fields.
using BaryonKey = std::pair<int, BaryonField>;

inline constexpr std::array<BaryonKey, 13> kBaryonKeys{
    {{kGasType, BaryonField::kMetallicity},
     {kGasType, BaryonField::kElements},
     {kGasType, BaryonField::kElectrons},
     {kGasType, BaryonField::kStarFormationRate},
     {kGasType, BaryonField::kWindTime},
     {kStarType, BaryonField::kMetallicity},
     {kStarType, BaryonField::kElements},
     {kStarType, BaryonField::kFormationTime},
     {kStarType, BaryonField::kInitialMass},
     {kBlackHoleType, BaryonField::kMetallicity},
     {kBlackHoleType, BaryonField::kElements},
     {kBlackHoleType, BaryonField::kHoleMass},
     {kBlackHoleType, BaryonField::kAccretionRate}}};

constexpr const Field& field_of(BaryonKey key) {
  return kBaryonFields[static_cast<int>(key.second)];
}

constexpr Field field_of(BaryonKey key, bool expands) {
  if (key.second != BaryonField::kFormationTime) return field_of(key);
  return {field_of(key).name, 1, units::date(expands)};
}

/// For each field that is there, the rows of its type's particles, in their order.
using BaryonArrays = std::map<BaryonKey, std::vector<float>>;

}  // namespace parallax::io
