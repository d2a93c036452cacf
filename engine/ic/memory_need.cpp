#include "engine/ic/memory_need.hpp"

#include <fmt/core.h>

#include "engine/domain/memory_budget.hpp"
#include "engine/ic/lattice.hpp"
#include "engine/ic/resolve.hpp"
#include "engine/ic/zoom.hpp"

namespace parallax::ic {
namespace {

double slab_bytes(Vec3i cells) {
  return sizeof(float) * static_cast<double>(domain::Slab::of_cells(cells).floats());
}

// The power check holds five bands: the density, the second-order source, the recovered density,
// and two copies of that in transit from the mesh. The second order holds no recovered density.
double lattice_need(const Recipe& recipe) {
  const Sites sites{recipe.particles_per_side, 0, 0};
  const double band = sizeof(exec::Complex) *
                      static_cast<double>(Support::kept_by(domain::rank(), recipe.max_mode).size());
  const double displacing = (sizeof(Vec3d) + sizeof(Vec3f)) * static_cast<double>(sites.size()) +
                            slab_bytes(sites.mesh()) + (3 + recipe.order) * band;
  if (recipe.order == 1) return displacing;
  return std::max(displacing, 2 * slab_bytes(splat(recipe.mesh)) + 4 * band);
}

}  // namespace

void require_memory(const Recipe& recipe) {
  const Recipe finest =
      recipe.zoom ? resolve(on_lattice(recipe, recipe.particles_per_side << recipe.zoom->levels))
                  : recipe;
  domain::require_memory(
      {lattice_need(finest)}, fmt::format("a lattice of {} per side", finest.particles_per_side),
      fmt::format("use more memory or more nodes, or lower {}",
                  recipe.zoom ? "zoom.levels" : "ic.particles_per_side or ic.mesh"));
}

}  // namespace parallax::ic
