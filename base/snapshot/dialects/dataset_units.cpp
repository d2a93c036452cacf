#include <cmath>

#include "base/errors.hpp"
#include "base/snapshot/dialects/dialect.hpp"

namespace parallax::snapshot {
namespace {

StatedUnit stated_by(Attributes& attributes) {
  const auto either = [&](const char* name, const char* eagles) {
    return attributes.has(name) ? attributes.number(name) : attributes.number(eagles);
  };
  return {either("a_scaling", "aexp-scale-exponent"), either("h_scaling", "h-scale-exponent"),
          attributes.number("length_scaling"),        attributes.number("mass_scaling"),
          attributes.number("velocity_scaling"),      either("to_cgs", "CGSConversionFactor")};
}

/// For a file that states its units only on its datasets.
std::optional<UnitSystem> units_of_datasets(File& file) {
  std::optional<UnitSystem> units;
  for (const auto& [name, base] : {std::pair(kCoordinates, &UnitSystem::length_cm),
                                   {kMasses, &UnitSystem::mass_g},
                                   {kVelocities, &UnitSystem::velocity_cm_per_s}}) {
    for_each_array(file, name, [&, member = base](Array& array) {
      const std::optional<double> to_cgs = stated_by(array.attributes).to_cgs;
      if (!(to_cgs > 0) || array.unit) return;
      if (!units) units = kEngineUnits;
      *units.*member = *to_cgs;
    });
  }
  return units;
}

}  // namespace

void adopt_unit(const StatedUnit& stated, const Header& header, Array& array) {
  const auto& [a, h, length, mass, velocity, to_cgs] = stated;
  // AREPO gives a number without a unit the factor 0.
  const bool scaled = to_cgs > 0;
  const std::optional<Unit> usual = usual_unit(array.name, header);
  if (to_cgs.value_or(0) < 0) throw InputError("its unit is negative: {}", *to_cgs);
  if (!a && !h && !length && !mass && !velocity && !scaled) return;
  if (array.integral() && array.name != kCoordinates) return;
  if (array.name == "StellarFormationTime" && header.expands != true) return;

  Unit unit = usual.value_or(Unit{});
  if (length || mass || velocity) {
    const Unit powers =
        header.unit(unit.a, length.value_or(0), mass.value_or(0), velocity.value_or(0));
    if (powers.length != unit.length || powers.mass != unit.mass ||
        powers.velocity != unit.velocity)
      unit = powers;
  }
  // Without expansion, writers put 0 for the powers of a and h, although their units still have h.
  if (header.expands != false) unit.a = a.value_or(unit.a);
  if (header.expands != false) unit.h = h.value_or(unit.h);
  if (scaled) {
    const UnitSystem units = header.units.value_or(kEngineUnits);
    unit.factor =
        *to_cgs / (std::pow(units.length_cm, unit.length) * std::pow(units.mass_g, unit.mass) *
                   std::pow(units.velocity_cm_per_s, unit.velocity));
    if (std::abs(unit.factor - 1) < 1e-6) unit.factor = 1;
  }
  if (unit != usual || array.unit_unknown) array.unit = unit;
}

void read_dataset_units(File& file) {
  if (!file.header.units) file.header.units = units_of_datasets(file);
  for (Array& array : file.arrays) {
    try {
      if (!array.unit) adopt_unit(stated_by(array.attributes), file.header, array);
    } catch (const InputError& error) {
      array.fault = error.what();
    }
  }
}

}  // namespace parallax::snapshot
