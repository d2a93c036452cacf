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
  const Keys::Table table = keys.table("gravity");
  const Keys::Table of_tree = table.used_if([this] { return uses_tree(); });
  table.add_choice("method", method, kGravityMethodNames, "How gravity is computed.")
      .by_default("`\"treepm\"`, or `\"tree\"` in an open box");
  of_tree
      .add("softening", softening, kNotNegative,
           "The comoving Plummer-equivalent length: one, or one for each particle type.")
      .is_length()
      .by_default("required with a tree");
  of_tree
      .add("max_physical_softening", max_physical_softening, kNotNegative,
           "A cap on the physical softening, given in the same way.")
      .is_length();
  table.add("mesh", mesh, {kMinMesh, kMaxMesh}, "The even number of cells along the longest side.")
      .by_default("twice the particles per side, or a fast size near that")
      .used_if([this] { return uses_mesh(); });
  table
      .add("cut", cut, {kShortestCut, kLongestCut},
           "The tree's reach in cells, which sets the accuracy of `\"treepm\"`. The shortest side "
           "needs twice as many.")
      .used_if([this] { return method == GravityMethod::kTreePm; });
  of_tree
      .add("tolerance", tolerance, {0, 1}, "Of the tree's opening criterion; 0 opens every node.")
      .by_default("0.006 at the default cut, and less at a longer one; 0.001 for `\"tree\"`");
  table
      .add("deconvolve", deconvolve,
           "Whether `\"pm\"` divides out the window of the deposit and the interpolation.")
      .used_if([this] { return method == GravityMethod::kPm; });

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
