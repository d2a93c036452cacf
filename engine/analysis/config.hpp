#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace parallax {

class Keys;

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
  void declare(Keys& keys);
};

}  // namespace parallax
