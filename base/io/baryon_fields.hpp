#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "base/particle_types.hpp"
#include "base/units.hpp"

namespace parallax::io {

/// A dataset, with the powers of a, h and the three units that make its values physical.
struct Field {
  const char* name;
  std::size_t columns;
  double a, h, length, mass, velocity;
  double factor = 1;  ///< Further, to cgs.
};

/// The datasets of subgrid physics.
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

inline constexpr std::array kBaryonFields{
    Field{"Metallicity", 1, 0, 0, 0, 0, 0},
    Field{"ElementMassFractions", kElements, 0, 0, 0, 0, 0},
    Field{"ElectronAbundance", 1, 0, 0, 0, 0, 0},
    Field{"StarFormationRate", 1, 0, 0, 0, 0, 0, kSolarMassesPerYear},
    Field{"DelayTime", 1, 0, -1, 1, 0, -1},
    Field{"StellarFormationTime", 1, 0, 0, 0, 0, 0},
    Field{"InitialMass", 1, 0, -1, 0, 1, 0},
    Field{"BH_Mass", 1, 0, -1, 0, 1, 0},
    Field{"BH_Mdot", 1, 0, 0, -1, 1, 1}};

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

/// A star's time of birth is a scale factor only in a universe that expands.
constexpr Field field_of(BaryonKey key, bool expands) {
  if (key.second != BaryonField::kFormationTime || expands) return field_of(key);
  return {field_of(key).name, 1, 0, -1, 1, 0, -1};
}

/// For each field that is there, the rows of its type's particles, in their order.
using BaryonArrays = std::map<BaryonKey, std::vector<float>>;

}  // namespace parallax::io
