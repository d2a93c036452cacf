#include "engine/ic/gaussian_field.hpp"

#include <cmath>

#include "base/cosmology.hpp"
#include "base/units.hpp"

namespace parallax::ic {
namespace {

template <class Math>
struct DrawModes {
  static constexpr const char* kName = "draw modes";
  static constexpr Index kWork = 32;
  Support support;
  WhiteNoise<Math> noise;
  exec::View<const float> amplitude;  ///< By squared wave number.
  exec::View<exec::Complex> modes;

  PARALLAX_KERNEL void operator()(Index item) const {
    const Vec3i n = support[item];
    modes[item] = noise(n) * amplitude[n.x * n.x + n.y * n.y + n.z * n.z];
  }
};

std::vector<float> mode_amplitudes(const Recipe& recipe, const LinearSpectrum& spectrum) {
  const Cosmology cosmology(recipe.cosmology);
  const double factor = (recipe.phases == Phases::kPairB ? -1 : 1) *
                        cosmology.growth(recipe.scale_factor()) / cosmology.growth(1);
  const double box = recipe.box / kKpcPerMpc;
  std::vector<float> amplitudes(3 * recipe.max_mode * recipe.max_mode + 1);
  for (std::size_t n2 = 1; n2 < amplitudes.size(); ++n2) {
    const double power = spectrum(2 * std::numbers::pi / box * std::sqrt(n2));
    amplitudes[n2] = static_cast<float>(factor * std::sqrt(power / (box * box * box)));
  }
  return amplitudes;
}

}  // namespace

Band draw_density(const Recipe& recipe, const LinearSpectrum& spectrum) {
  const exec::Buffer<float> amplitudes(mode_amplitudes(recipe, spectrum));
  Band density(recipe.max_mode);
  exec::launch(density.support().size(),
               DrawModes<exec::FastMath>{density.support(),
                                         {recipe.seed, recipe.fixed_amplitudes},
                                         amplitudes.view(),
                                         density.modes()});
  return density;
}

}  // namespace parallax::ic
