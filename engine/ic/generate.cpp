#include "engine/ic/generate.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/core/cosmology.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/frame.hpp"
#include "engine/core/log.hpp"
#include "engine/ic/displacements.hpp"
#include "engine/ic/gaussian_field.hpp"
#include "engine/ic/linear_spectrum.hpp"
#include "engine/io/folders.hpp"

namespace parallax::ic {
namespace {

/// The rms of a mode of the density at the start, by squared wave number.
std::vector<float> mode_amplitudes(const Recipe& recipe, int highest, double growth) {
  const double box = recipe.box / kKpcPerMpc;
  const double fundamental = 2 * std::numbers::pi / box;
  const LinearSpectrum spectrum(recipe.spectrum, recipe.cosmology, fundamental,
                                fundamental * highest * std::numbers::sqrt3);
  logging::info("a box of {:g} Mpc/h; the spectrum has sigma8 = {:.4f} today", box,
                spectrum.sigma8());
  std::vector<float> rms(3 * highest * highest + 1);
  for (std::size_t n2 = 1; n2 < rms.size(); ++n2) {
    const double power = spectrum(fundamental * std::sqrt(n2));
    rms[n2] = static_cast<float>(growth * std::sqrt(power / (box * box * box)));
  }
  return rms;
}

io::ParticleArrays lattice(const Recipe& recipe) {
  const int n = recipe.particles_per_side;
  const Index count = Index{n} * n * n;
  const double spacing = recipe.box / n;
  io::ParticleArrays particles;
  particles.coordinates.resize(count);
  for (Index i = 0; i < count; ++i) {
    const Vec3i at = exec::unflatten(i, n, n);
    particles.coordinates[i] = {at.x * spacing, at.y * spacing, at.z * spacing};
  }
  particles.velocities.resize(count);
  const double mass = Cosmology(recipe.cosmology).mean_density() * std::pow(spacing, 3);
  particles.masses.assign(count, static_cast<float>(mass));
  particles.types.assign(count, 1);
  particles.ids.resize(count);
  std::iota(particles.ids.begin(), particles.ids.end(), 1);
  return particles;
}

/// Adds one order: its displacement times `length`, and that times `rate` to the velocity.
void displace(io::ParticleArrays& particles, int n, Displacements& lpt,
              exec::View<const float> modes, double length, double rate) {
  const exec::MeshLayout& layout = lpt.layout();
  const int stride = layout.cells.x / n;
  const exec::Scratch<float> component(layout.floats());
  for (int axis = 0; axis < 3; ++axis) {
    lpt.displacement(modes, axis, component.view());
    const std::vector<float> values = exec::download(component.view());
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const Vec3i at = exec::unflatten(static_cast<Index>(i), n, n) * stride;
      const double shift = length * values[layout.cell(at.x, at.y, at.z)];
      particles.coordinates[i][axis] += shift;
      particles.velocities[i][axis] += static_cast<float>(rate * shift);
    }
  }
}

}  // namespace

io::Snapshot generate(const Recipe& recipe) {
  const Cosmology cosmology(recipe.cosmology);
  const double a = 1 / (1 + recipe.redshift);
  const int n = recipe.particles_per_side;
  const int highest = (n - 1) / 2;
  const exec::Buffer<float> rms(
      mode_amplitudes(recipe, highest, cosmology.growth(a) / cosmology.growth(1)));

  Displacements lpt(n % 2 == 0 ? n : 2 * n);  // The transform needs an even length.
  const exec::MeshLayout& layout = lpt.layout();
  exec::Buffer<float> density(layout.floats());
  exec::fill(density.view(), 0);
  exec::launch(layout.rows() * (layout.cells.z / 2 + 1),
               DrawModes<exec::FastMath>{layout, recipe.seed, highest, recipe.fixed_amplitudes,
                                         rms.view(), density.view().as<exec::Complex>()});

  io::ParticleArrays particles = lattice(recipe);
  const double length = recipe.box / (2 * std::numbers::pi);
  const double stored_rate = std::sqrt(a) * cosmology.hubble(a);  // Files hold v / sqrt(a).
  displace(particles, n, lpt, density.view(), length, stored_rate * cosmology.growth_rate(a));
  if (recipe.order == 2) {
    // D2 / D1^2 and f2 of Bouchet et al. (1995).
    const double omega_m = cosmology.omega_m(a);
    exec::Buffer<float> source(layout.floats());
    lpt.second_order_source(density.view(), source.view());
    displace(particles, n, lpt, source.view(), length * 3 / 7 * std::pow(omega_m, -1.0 / 143),
             stored_rate * 2 * std::pow(omega_m, 6.0 / 11));
  }
  const Frame frame = Frame::periodic_box(splat(recipe.box));
  for (auto& [x, y, z] : particles.coordinates) {
    const Vec3d inside = frame.to_space(frame.to_position({x, y, z}));
    std::tie(x, y, z) = std::tuple(inside.x, inside.y, inside.z);
  }
  return {{a, {recipe.box, recipe.box, recipe.box}, recipe.cosmology, kEngineUnits, false},
          std::move(particles),
          {}};
}

void write_initial_conditions(const Recipe& recipe) {
  if (std::filesystem::exists(recipe.file) && !recipe.overwrite) {
    throw InputError(
        "{} exists: choose another ic.file, or replace it with --set ic.overwrite=true",
        recipe.file.string());
  }
  io::make_writable_folder(recipe.file.parent_path(), "ic.file");
  const io::Snapshot ic = generate(recipe);
  io::write_snapshot(recipe.file, ic.header, ic.particles);
  logging::info("wrote {} particles to {}", ic.particles.size(), recipe.file.string());
}

}  // namespace parallax::ic
