#include "base/snapshot/fields.hpp"

#include <algorithm>

namespace parallax::snapshot {
namespace {

enum Trait : unsigned { kPlain = 0, kPositive = 1, kDerived = 2 };

struct UsualField {
  std::vector<std::string> names;  ///< The first is the usual one.
  unsigned traits;
  Unit (*unit)(const Header&);  ///< Null where the codes do not agree.
};

Unit dimensionless(const Header& /*header*/) { return {}; }
Unit of_length(const Header& header) { return header.length_unit(); }
Unit of_mass(const Header& header) { return header.unit(0, 0, 1, 0); }

Unit of_entropy(const Header& header) {
  const double power = 1 - header.gamma.value_or(5.0 / 3);
  return header.unit(0, -3 * power, power, 2);
}

const std::vector<UsualField>& usual_fields() {
  static const std::vector<UsualField> fields{
      {{kCoordinates}, kPlain, of_length},
      {{kVelocities, "Velocity"},
       kPlain,
       [](const Header& in) { return in.unit(in.conventions.velocity_a, 0, 0, 1); }},
      {{kMasses, "Mass", "DynamicalMasses"}, kPositive, of_mass},
      {{kIds, "ParticleID"}, kPlain, nullptr},
      {{kInternalEnergy, "InternalEnergies"},
       kPositive,
       [](const Header& in) {
         return in.entropy ? of_entropy(in) : in.unit(in.conventions.energy_a, 0, 0, 2);
       }},
      {{"Entropy", "Entropies"}, kPositive | kDerived, of_entropy},
      {{"Density", "Densities"},
       kPositive | kDerived,
       [](const Header& in) { return in.unit(-3, -3, 1, 0); }},
      {{"Pressure", "Pressures"}, kPositive | kDerived, nullptr},
      {{"Temperature", "Temperatures"}, kPositive | kDerived, dimensionless},
      {{"SmoothingLength", "SmoothingLengths"}, kPositive | kDerived, of_length},
      {{"Potential", "Potentials"},
       kDerived,
       [](const Header& in) { return in.unit(-1, 0, 0, 2); }},
      {{"Acceleration", "Accelerations"},
       kDerived,
       [](const Header& in) { return in.unit(0, -1, 0, 2); }},
      {{kMagneticField, "MagneticFluxDensities"}, kPlain, dimensionless},  // In gauss.
      {{"MagneticDivergence", "MagneticDivergences", "MagneticFieldDivergence",
        "DivergenceOfMagneticField"},
       kDerived,
       nullptr},
      {{"Metallicity", "MetalMassFractions", "GFM_Metallicity"}, kPlain, dimensionless},
      {{"ElementMassFractions"}, kPlain, dimensionless},
      {{"ElectronAbundance", "ElectronAbund"}, kDerived, dimensionless},
      {{"StarFormationRate", "StarFormationRates"},
       kDerived,
       [](const Header&) { return Unit{.factor = kSolarMassesPerYear}; }},
      {{"DelayTime"}, kPlain, [](const Header& in) { return in.unit(0, 1, 0, -1); }},
      {{"StellarFormationTime", "BirthScaleFactors", "BirthTimes", "GFM_StellarFormationTime"},
       kPlain,
       [](const Header& in) { return in.epoch_unit(); }},
      {{"InitialMass", "InitialMasses", "GFM_InitialMass", "SSPInitialMass"}, kPositive, of_mass},
      {{"BH_Mass", "SubgridMasses"}, kPositive, of_mass},
      {{"BH_Mdot", "AccretionRates"}, kDerived, [](const Header& in) {
         return in.unit(0, -1, 1, 1);
       }}};
  return fields;
}

const UsualField* find_usual(const std::string& name) {
  const auto found = std::ranges::find_if(usual_fields(), [&](const UsualField& field) {
    return std::ranges::count(field.names, name) > 0;
  });
  return found == usual_fields().end() ? nullptr : &*found;
}

bool has_trait(const std::string& name, Trait trait) {
  return is_usual(name) && (find_usual(name)->traits & trait) != 0;
}

}  // namespace

std::string usual_name(const std::string& name) {
  return is_usual(name) ? find_usual(name)->names.front() : name;
}

bool is_usual(const std::string& name) { return find_usual(name) != nullptr; }
bool is_positive(const std::string& name) { return has_trait(name, kPositive); }
bool is_derived(const std::string& name) { return has_trait(name, kDerived); }

std::optional<Unit> usual_unit(const std::string& name, const Header& header) {
  const UsualField* field = find_usual(name);
  if (field == nullptr || field->unit == nullptr) return {};
  return field->unit(header);
}

std::optional<Unit> unit_of(const Array& array, const Header& header) {
  return array.unit || array.unit_unknown ? array.unit : usual_unit(array.name, header);
}

}  // namespace parallax::snapshot
