#pragma once

// Random123 would otherwise include x86 intrinsics and assembly, which no GPU compiles.
#define R123_USE_SSE 0
#define R123_USE_AES_NI 0
#define R123_USE_MULHILO64_ASM 0
#define R123_USE_MULHILO32_ASM 0
#include <Random123/philox.h>

#include <numbers>

#include "engine/exec/mesh_layout.hpp"
#include "engine/exec/view.hpp"

namespace parallax::ic {

/// Draws the modes of a real field. Each depends on the seed and its own wave vector alone, so
/// lattices of different size share their large scales.
template <class Math>
struct DrawModes {
  static constexpr const char* kName = "draw modes";
  static constexpr Index kWork = 32;
  exec::MeshLayout layout;
  std::uint64_t seed;
  int highest;  ///< The largest wave number along an axis.
  bool fixed_amplitudes;
  exec::View<const float> rms;  ///< By squared wave number.
  exec::View<exec::Complex> modes;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Vec3i cells = layout.cells;
    const Vec3i at = exec::unflatten(item, cells.y, cells.z / 2 + 1);
    const Vec3i n{exec::wave_number(at.x, cells.x), exec::wave_number(at.y, cells.y), at.z};
    const bool kept = largest(n) <= highest && smallest(n) >= -highest;
    const bool mirrored = n.z == 0 && (n.y < 0 || (n.y == 0 && n.x < 0));
    const exec::Complex mode = kept ? draw(mirrored ? n * -1 : n) : exec::Complex{};
    modes[layout.mode(at.x, at.y, at.z)] = mirrored ? mode.conjugate() : mode;
  }

  [[nodiscard]] PARALLAX_KERNEL exec::Complex draw(const Vec3i& n) const {
    const Vec3<std::uint32_t> address = n.as<std::uint32_t>();
    const philox4x32_ctr_t bits =
        philox4x32_R(10, {{address.x, address.y, address.z, 0}},
                     {{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}});
    const float phase = static_cast<float>(bits.v[0]) * (0x1p-31F * std::numbers::pi_v<float>);
    const float uniform = (static_cast<float>(bits.v[1]) + 0.5F) * 0x1p-32F;
    const float modulus = fixed_amplitudes ? 1 : exec::sqrt(exec::abs(Math::log(uniform)));
    return exec::Complex{Math::cos(phase), Math::sin(phase)} *
           (modulus * rms[n.x * n.x + n.y * n.y + n.z * n.z]);
  }
};

}  // namespace parallax::ic
