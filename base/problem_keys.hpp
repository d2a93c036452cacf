#pragma once

#include <array>
#include <optional>

#include "base/settings.hpp"
#include "base/volume.hpp"

// The keys that mean the same in a run's configuration, an IC recipe and an analysis.
namespace parallax {

std::optional<CosmologicalParameters> read_cosmology(const Settings& settings);
std::optional<std::array<double, 3>> read_box_sides(const Settings& settings);
std::optional<LengthUnit> read_length_unit(const Settings& settings);

}  // namespace parallax
