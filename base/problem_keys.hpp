#pragma once

#include <array>
#include <optional>

#include "base/cosmological_parameters.hpp"
#include "base/settings.hpp"

// The keys that mean the same in a run's configuration, an IC recipe and an analysis.
namespace parallax {

enum class LengthUnit : std::uint8_t { kKpc, kMpc, kCode };
inline constexpr std::array<std::string_view, 3> kLengthUnitNames{"kpc/h", "Mpc/h", "code"};

std::optional<CosmologicalParameters> read_cosmology(const Settings& settings);
std::optional<std::array<double, 3>> read_box_sides(const Settings& settings);
std::optional<LengthUnit> read_length_unit(const Settings& settings);

}  // namespace parallax
