#pragma once

#include <cstdint>

#include "engine/app/run_config.hpp"
#include "engine/exec/math.hpp"

namespace parallax::gravity {

/// The cubic spline's support over its Plummer-equivalent length (Springel et al. 2001).
inline constexpr float kSplineSupport = 2.8F;

/// A length for each particle type.
struct Softening {
  float lengths[kParticleTypes];

  /// The comoving Plummer-equivalent lengths at a scale factor, of a resolved configuration.
  static Softening at(const GravityConfig& config, double a) {
    Softening softening{};
    for (std::size_t type = 0; type < config.softening.size(); ++type) {
      const double comoving = config.softening[type];
      const bool capped = !config.max_physical_softening.empty();
      softening.lengths[type] = static_cast<float>(
          capped ? exec::min(comoving, config.max_physical_softening[type] / a) : comoving);
    }
    return softening;
  }

  [[nodiscard]] Softening scaled(double factor) const {
    Softening result = *this;
    for (float& length : result.lengths) length = static_cast<float>(length * factor);
    return result;
  }

  /// Zero for a type without a length.
  [[nodiscard]] Softening inverse() const {
    Softening result = *this;
    for (float& length : result.lengths) length = length > 0 ? 1 / length : 0;
    return result;
  }

  /// Among the types that have particles.
  [[nodiscard]] float smallest() const {
    float least = exec::kLargestFloat;
    for (const float length : lengths) least = length > 0 ? exec::min(least, length) : least;
    return least;
  }

  /// The largest among the types whose bit is set. Selects keep the lengths in a GPU's registers.
  [[nodiscard]] PARALLAX_KERNEL float largest(std::uint32_t types) const {
    float length = 0;
    for (int type = 0; type < kParticleTypes; ++type) {
      length = exec::larger(length, (types >> type & 1) != 0 ? lengths[type] : 0);
    }
    return length;
  }

  [[nodiscard]] PARALLAX_KERNEL float of(int type) const {
    return exec::kOffloads ? largest(1U << type) : lengths[type];
  }
};

}  // namespace parallax::gravity
