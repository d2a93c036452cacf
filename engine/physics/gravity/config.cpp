#include "engine/physics/gravity/config.hpp"

#include "base/keys.hpp"

namespace parallax {
namespace {

/// Open boundaries and the tree alone imply each other.
void settle_method(GravityConfig& gravity, Volume& volume, const Settings& settings) {
  if (!settings.has("gravity.method") && !volume.periodic) gravity.method = GravityMethod::kTree;
  const bool open_tree = gravity.method == GravityMethod::kTree;
  if (!settings.has("box.periodic")) volume.periodic = !open_tree;
  if (volume.periodic && open_tree)
    throw InputError("gravity.method = \"tree\" has open boundaries, but box.periodic is true");
  if (!volume.periodic && gravity.uses_mesh())
    throw InputError("a mesh needs box.periodic = true; gravity.method = \"tree\" is open");
}

void check_softenings(const std::vector<double>& values, std::string_view key) {
  if (values.size() <= kParticleTypes) return;
  throw InputError("{} has {} values, but there are {} particle types", key, values.size(),
                   kParticleTypes);
}

}  // namespace

void GravityConfig::declare_keys(Keys& keys, Volume& volume) {
  add_keys(keys.table("gravity"));
  keys.after_reading([this, &volume](const Settings& settings) {
    settle_method(*this, volume, settings);
    if (settings.has("gravity.cut") && method != GravityMethod::kTreePm)
      throw InputError("gravity.cut needs gravity.method = \"treepm\"");
    check_softenings(softening, "gravity.softening");
    check_softenings(max_physical_softening, "gravity.max_physical_softening");
    if (!settings.has("gravity.tolerance")) tolerance = default_tolerance(method, cut);
    if (uses_tree() && softening.empty()) throw InputError("gravity.softening is required");
    if (!deconvolve && method == GravityMethod::kTreePm)
      throw InputError("gravity.deconvolve = false needs gravity.method = \"pm\"");
  });
}

}  // namespace parallax
