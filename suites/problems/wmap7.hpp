#pragma once

#include <numbers>

#include "base/units.hpp"
#include "reference/linear_spectrum.hpp"
#include "suites/harness/runner/runner.hpp"

// The cosmology of the suites that follow the OpenGadget3 paper.
namespace parallax::suites {

inline constexpr reference::Cosmology kWmap7{0.272, 0.0456, 0.704, 0.963, 0.809};
inline constexpr double kCriticalDensityToday =
    3 * kHubble * kHubble / (8 * std::numbers::pi * kGravity);

inline Settings wmap7_settings() {
  return {{"cosmology.omega_m", kWmap7.omega_m},
          {"cosmology.omega_b", kWmap7.omega_b},
          {"cosmology.h", kWmap7.h}};
}

}  // namespace parallax::suites
