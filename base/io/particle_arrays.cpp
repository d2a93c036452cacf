#include "base/io/particle_arrays.hpp"

#include <algorithm>

namespace parallax::io {

std::span<const float> ParticleArrays::values(int type, std::string_view name) const {
  for (const FieldValues& other : others) {
    if (other.type == type && name == other.field.name) return other.values;
  }
  for (const auto& [key, rows] : baryons) {
    if (key.first == type && name == field_of(key).name) return rows;
  }
  const std::array<std::span<const float>, kGasFields.size()> of_gas{
      gas_energies, gas_densities, gas_supports,
      std::span(reinterpret_cast<const float*>(gas_fields.data()), 3 * gas_fields.size()),
      gas_field_divergences};
  const auto found = std::ranges::find(kGasFields, name, &Field::name);
  if (type != kGasType || found == kGasFields.end()) return {};
  return of_gas[found - kGasFields.begin()];
}

bool has_member(int type, std::string_view name) {
  return (type == kGasType && std::ranges::count(kGasFields, name, &Field::name) > 0) ||
         std::ranges::any_of(kBaryonKeys, [&](BaryonKey key) {
           return key.first == type && name == field_of(key).name;
         });
}

}  // namespace parallax::io
