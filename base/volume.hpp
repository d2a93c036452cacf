#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/cosmological_parameters.hpp"

namespace parallax {

class Keys;
class Settings;

enum class LengthUnit : std::uint8_t { kKpc, kMpc, kCode };
inline constexpr std::array<std::string_view, 3> kLengthUnitNames{"kpc/h", "Mpc/h", "code"};

/// The simulated volume, as a configuration gives it: its unit, its box and its expansion.
struct Volume {
  std::optional<LengthUnit> length_unit;
  std::optional<std::array<double, 3>> box;
  bool periodic = true;
  std::optional<CosmologicalParameters> cosmology;

  [[nodiscard]] bool code_units() const { return length_unit == LengthUnit::kCode; }
};

/// The keys that mean the same in a run and in an analysis, for any code.
void declare_volume(Keys& keys, Volume& volume);

void declare_cosmology(Keys& keys, std::optional<CosmologicalParameters>& cosmology);

/// For a program that needs these keys alone.
Volume read_volume(const Settings& settings);

}  // namespace parallax
