#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/physics/gravity/config.hpp"

namespace parallax {

enum class Product : std::uint8_t { kPower, kImage, kDensity, kGroups, kHalos, kSubhalos };
inline constexpr std::array<std::string_view, 6> kProductNames{"power",  "image", "density",
                                                               "groups", "halos", "subhalos"};

/// The `[analysis]` table. What depends on the particles is left empty, until
/// `analysis::make_plan`.
struct AnalysisConfig {
  std::vector<Product> products;  ///< Includes those that the requested ones imply.
  int mesh = 0;
  int pixels = 0;
  int axis = 2;
  double linking_factor = 0.2;
  std::optional<double> linking_length;
  std::vector<int> linking_types;
  std::int64_t min_members = 32;
  std::int64_t profiles = 100;

  [[nodiscard]] bool wants(Product product) const;

  void add_keys(const auto& table) {
    constexpr int kMaxPixels = 16384;
    const auto of_any = table.used_if([this] { return !products.empty(); });
    const auto of_groups = table.used_if([this] { return wants(Product::kGroups); });
    table
        .add_choice(
            "products", products, kProductNames,
            "What is made of each snapshot. Halos bring groups with them, and subhalos bring both.")
        .by_default("in a run none; otherwise all that the file allows but `\"density\"`");
    of_any
        .add("mesh", mesh, {kMinMesh, kMaxMesh},
             "The even number of cells along the longest side, for the spectrum and the density.")
        .by_default("twice the particles per side");
    of_any
        .add("pixels", pixels, {kMinMesh, kMaxPixels}, "The number along the image's longer side.")
        .by_default("four times the particles per side, within 64 to 2048");
    of_any.add("axis", axis, {0, 2}, "The image's line of sight.");
    of_groups
        .add("linking_factor", linking_factor, {0, 1, true},
             "The linking length over the mean spacing.")
        .used_if([this] { return !linking_length; });
    of_groups
        .add("linking_length", linking_length, kPositive, "The linking length itself, instead.")
        .is_length();
    of_groups
        .add("linking_types", linking_types, {0, kParticleTypes - 1},
             "The particle types that link.")
        .by_default("1, or all if there is no type 1");
    of_groups.add("min_members", min_members, {2}, "The fewest particles of a group.");
    of_groups.add("profiles", profiles, kNotNegative,
                  "How many of the longest groups get a profile.");
  }

  void declare(Keys& keys);
};

}  // namespace parallax
