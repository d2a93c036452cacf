#include "engine/analysis/config.hpp"

#include <set>

#include "base/keys.hpp"
#include "engine/physics/gravity/config.hpp"

namespace parallax {

bool AnalysisConfig::wants(Product product) const {
  return std::ranges::count(products, product) > 0;
}

void AnalysisConfig::declare(Keys& keys) {
  constexpr int kMaxPixels = 16384;
  const Keys::Table table = keys.table("analysis").may_change_on_restart();
  const Keys::Table of_any = table.used_if([this] { return !products.empty(); });
  const Keys::Table of_groups = table.used_if([this] { return wants(Product::kGroups); });
  table
      .add_choice(
          "products", products, kProductNames,
          "What is made of each snapshot. Halos bring groups with them, and subhalos bring both.")
      .by_default("in a run none; otherwise all that the file allows but `\"density\"`");
  of_any
      .add("mesh", mesh, {kMinMesh, kMaxMesh},
           "The even number of cells along the longest side, for the spectrum and the density.")
      .by_default("twice the particles per side");
  of_any.add("pixels", pixels, {kMinMesh, kMaxPixels}, "The number along the image's longer side.")
      .by_default("four times the particles per side, within 64 to 2048");
  of_any.add("axis", axis, {0, 2}, "The image's line of sight.");
  of_groups
      .add("linking_factor", linking_factor, {0, 1, true},
           "The linking length over the mean spacing.")
      .used_if([this] { return !linking_length; });
  of_groups.add("linking_length", linking_length, kPositive, "The linking length itself, instead.")
      .is_length();
  of_groups
      .add("linking_types", linking_types, {0, kParticleTypes - 1}, "The particle types that link.")
      .by_default("1, or all if there is no type 1");
  of_groups.add("min_members", min_members, {2}, "The fewest particles of a group.");
  of_groups.add("profiles", profiles, kNotNegative,
                "How many of the longest groups get a profile.");

  keys.after_reading([this](const Settings& settings) {
    std::set<Product> all(products.begin(), products.end());
    if (all.contains(Product::kSubhalos)) all.insert(Product::kHalos);
    if (all.contains(Product::kHalos)) all.insert(Product::kGroups);
    products.assign(all.begin(), all.end());
    if (mesh % 2 != 0) throw InputError("analysis.mesh must be even, not {}", mesh);
    if (linking_length && settings.has("analysis.linking_factor"))
      throw InputError("give analysis.linking_length or analysis.linking_factor, not both");
  });
}

}  // namespace parallax
