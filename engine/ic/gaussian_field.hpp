#pragma once

#include <numbers>

#include "engine/ic/band.hpp"
#include "engine/ic/linear_spectrum.hpp"
#include "engine/particles/random.hpp"

namespace parallax::ic {

/// The modes of a real field with unit power. Each depends on the seed and its own wave vector
/// alone, so fields of different support share their large scales.
template <class Math>
struct WhiteNoise {
  std::uint64_t seed;
  bool fixed_amplitudes;

  PARALLAX_KERNEL exec::Complex operator()(const Vec3i& n) const {
    const bool mirrored = n.z == 0 && (n.y < 0 || (n.y == 0 && n.x < 0));
    return mirrored ? draw(n * -1).conjugate() : draw(n);
  }

  [[nodiscard]] PARALLAX_KERNEL exec::Complex draw(const Vec3i& n) const {
    const Vec3<std::uint32_t> address = n.as<std::uint32_t>();
    const philox4x32_ctr_t bits = random_words(seed, {{address.x, address.y, address.z, 0}});
    const float phase = static_cast<float>(bits.v[0]) * (0x1p-31F * std::numbers::pi_v<float>);
    const float uniform = (static_cast<float>(bits.v[1]) + 0.5F) * 0x1p-32F;
    const float modulus = fixed_amplitudes ? 1 : exec::sqrt(exec::abs(Math::log(uniform)));
    return exec::Complex{Math::cos(phase), Math::sin(phase)} * modulus;
  }
};

/// The linear density contrast at the start. The recipe must be resolved.
Band draw_density(const Recipe& recipe, const LinearSpectrum& spectrum);

}  // namespace parallax::ic
