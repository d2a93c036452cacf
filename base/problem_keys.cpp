#include "base/problem_keys.hpp"

namespace parallax {

std::optional<CosmologicalParameters> read_cosmology(const Settings& settings) {
  if (!settings.has("cosmology")) return {};
  const auto value = [&](std::string_view key, Range range) {
    return required(settings.number(key, range), key);
  };
  const double omega_m = value("cosmology.omega_m", {0, 1, true});
  return {{omega_m, value("cosmology.omega_b", {0, omega_m}), value("cosmology.h", {0, 2, true})}};
}

std::optional<std::array<double, 3>> read_box_sides(const Settings& settings) {
  if (!settings.has("box.size")) return {};
  const std::vector<double> sides = settings.numbers("box.size", kPositive);
  if (sides.size() == 1) return {{sides[0], sides[0], sides[0]}};
  if (sides.size() == 3) return {{sides[0], sides[1], sides[2]}};
  throw InputError("box.size must be one number or three, not {}", sides.size());
}

std::optional<LengthUnit> read_length_unit(const Settings& settings) {
  const auto unit =
      settings.choice("units.length", {kLengthUnitNames.begin(), kLengthUnitNames.end()});
  if (!unit) return {};
  return static_cast<LengthUnit>(*unit);
}

}  // namespace parallax
