#pragma once

#include <cmath>
#include <vector>

#include "engine/integrator/module_config.hpp"

namespace parallax {

inline constexpr int kMinMesh = 8;
inline constexpr int kMaxMesh = 4096;

enum class GravityMethod : std::uint8_t { kTreePm, kPm, kTree, kNone };
inline constexpr std::array<std::string_view, 4> kGravityMethodNames{"treepm", "pm", "tree",
                                                                     "none"};

/// In cells of the mesh.
inline constexpr int kShortestCut = 3, kDefaultCut = 4, kLongestCut = 16;

/// Under TreePM, the tree's error is about the mesh's. A tree that carries all of the force must be
/// stricter. A cut of 5 has the loosest tolerance that keeps a median error of 0.02%.
inline double default_tolerance(GravityMethod method, int cut = kDefaultCut) {
  if (method == GravityMethod::kTree) return 0.0005;
  constexpr double kByCut[] = {0.024, 0.006, 0.0048, 0.0008, 0.0004, 0.0002};
  if (cut <= 8) return kByCut[cut - kShortestCut];
  return 0.0002 * std::pow(8.0 / cut, 6);
}

struct GravityConfig : ModuleConfig {
  GravityMethod method = GravityMethod::kTreePm;
  int mesh = 0;  ///< Cells along the longest side; zero until chosen from the particles.
  int cut = kDefaultCut;
  std::vector<double> softening;  ///< One value, or one per type.
  std::vector<double> max_physical_softening;
  double tolerance = 0;  ///< Of the tree's opening criterion.
  bool deconvolve = true;

  [[nodiscard]] bool uses_mesh() const {
    return method == GravityMethod::kTreePm || method == GravityMethod::kPm;
  }
  [[nodiscard]] bool uses_tree() const {
    return method == GravityMethod::kTreePm || method == GravityMethod::kTree;
  }

  void add_keys(const auto& table) {
    const auto of_tree = table.used_if([this] { return uses_tree(); });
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
    table
        .add("mesh", mesh, {kMinMesh, kMaxMesh}, "The even number of cells along the longest side.")
        .by_default("twice the particles per side, or a fast size near that")
        .used_if([this] { return uses_mesh(); });
    table
        .add(
            "cut", cut, {kShortestCut, kLongestCut},
            "The tree's reach in cells, which sets the accuracy of `\"treepm\"`. The shortest side "
            "needs twice as many.")
        .used_if([this] { return method == GravityMethod::kTreePm; });
    of_tree
        .add("tolerance", tolerance, {0, 1}, "Of the tree's opening criterion; 0 opens every node.")
        .by_default("0.006 at the default cut, and less at a longer one; 0.0005 for `\"tree\"`")
        .default_has_changed();
    table
        .add("deconvolve", deconvolve,
             "Whether `\"pm\"` divides out the window of the deposit and the interpolation.")
        .used_if([this] { return method == GravityMethod::kPm; });
  }

  void declare_keys(Keys& keys, Volume& volume) override;
  void resolve(InitialState& state) override;
};

namespace gravity {
/// The smallest even number, not below `cells`, that has no prime factor above 5.
int fast_mesh_size(double cells);
}  // namespace gravity

}  // namespace parallax
