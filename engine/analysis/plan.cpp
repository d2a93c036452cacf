#include "engine/analysis/plan.hpp"

#include <algorithm>
#include <cmath>

#include "base/cosmology.hpp"
#include "base/errors.hpp"

namespace parallax::analysis {
namespace {

constexpr double kSofteningsPerLink = 8;  // A fortieth of the mean spacing, by default.

std::vector<int> linking_types_of(const AnalysisConfig& config, const io::Census& census) {
  if (!config.linking_types.empty()) return config.linking_types;
  if (census.counts[1] > 0) return {1};
  std::vector<int> present;
  for (int type = 0; type < kParticleTypes; ++type) {
    if (census.counts[type] > 0) present.push_back(type);
  }
  return present;
}

/// The spacing that particles of the linking types would have if they stood for all matter of
/// their kind, baryonic or not. In a zoom, that is the spacing of the finest region.
std::optional<double> mean_spacing(const AnalysisConfig& config, const Volume& volume,
                                   const io::Census& census) {
  if (!volume.cosmology && !volume.periodic) return {};
  const std::vector<int> types = linking_types_of(config, census);
  const auto is_baryon = [](int type) { return std::ranges::count(kBaryonTypes, type) > 0; };
  double count = 0, mass = 0, mass_of_kind = 0;
  for (int type = 0; type < kParticleTypes; ++type) {
    const auto same_kind = [&](int linking) { return is_baryon(linking) == is_baryon(type); };
    if (std::ranges::any_of(types, same_kind)) mass_of_kind += census.masses[type];
    if (std::ranges::count(types, type) == 0) continue;
    count += static_cast<double>(census.counts[type]);
    mass += census.masses[type];
  }
  if (mass == 0) return {};
  const auto& box = *volume.box;
  const double density = volume.cosmology ? Cosmology(*volume.cosmology).mean_density()
                                          : census.mass() / (box[0] * box[1] * box[2]);
  return std::cbrt(mass / count / (density * mass_of_kind / census.mass()));
}

void plan_groups(Plan& plan, const Volume& volume, const GravityConfig& gravity, const Frame& frame,
                 const io::Census& census) {
  AnalysisConfig& config = plan.config;
  config.linking_types = linking_types_of(config, census);
  const auto linking =
      std::ranges::find_if(config.linking_types, [&](int type) { return census.counts[type] > 0; });
  if (linking == config.linking_types.end())
    throw InputError("analysis.linking_types: there are no particles of these types");
  if (!config.linking_length) {
    const std::optional<double> spacing = mean_spacing(config, volume, census);
    if (!spacing) {
      throw InputError(
          "groups need analysis.linking_length, since these particles have no mean density");
    }
    config.linking_length = config.linking_factor * *spacing;
  }
  if (frame.periodic && *config.linking_length > smallest(frame.sides()) / 4) {
    throw InputError("the linking length ({:g}) is over a quarter of the box; check its unit",
                     *config.linking_length);
  }
  const auto of_linking_type = [&](const std::vector<double>& lengths, double fallback) {
    const std::size_t type = lengths.size() == 1 ? 0 : *linking;
    return type < lengths.size() && lengths[type] > 0 ? lengths[type] : fallback;
  };
  plan.softening = of_linking_type(gravity.softening, *config.linking_length / kSofteningsPerLink);
  plan.max_physical_softening = of_linking_type(gravity.max_physical_softening, HUGE_VAL);
}

}  // namespace

Plan make_plan(const AnalysisConfig& wanted, const Volume& volume, const GravityConfig& gravity,
               const Frame& frame, const io::Census& census) {
  Plan plan{.config = wanted,
            .cosmology = volume.cosmology,
            .code_units = volume.code_units(),
            .counts = census.counts};
  AnalysisConfig& config = plan.config;
  if (config.products.empty()) return plan;
  if (census.mass() == 0) throw InputError("the particles have no mass to analyse");
  for (const Product product : {Product::kPower, Product::kDensity}) {
    if (frame.periodic || !config.wants(product)) continue;
    throw InputError("analysis.products: \"{}\" needs a periodic box",
                     kProductNames[static_cast<int>(product)]);
  }

  const Vec3d sides = frame.sides();
  const double per_side =
      frame.length / std::cbrt(sides.x * sides.y * sides.z / static_cast<double>(census.count()));
  if (config.mesh == 0)
    config.mesh = gravity::fast_mesh_size(std::min<double>(2 * per_side - 0.5, kMaxMesh));
  if (config.pixels == 0)
    config.pixels = static_cast<int>(std::clamp(std::round(4 * per_side), 64.0, 2048.0));
  if (config.wants(Product::kGroups)) plan_groups(plan, volume, gravity, frame, census);
  return plan;
}

std::vector<Product> default_products(const AnalysisConfig& config, const Volume& volume,
                                      const io::Census& census, bool has_velocities) {
  std::vector<Product> products;
  if (volume.periodic) products.push_back(Product::kPower);
  products.push_back(Product::kImage);
  const bool asked = config.linking_length || !config.linking_types.empty();
  if (!asked && !mean_spacing(config, volume, census)) return products;
  products.insert(products.end(), {Product::kGroups, Product::kHalos});
  if (has_velocities) products.push_back(Product::kSubhalos);
  return products;
}

}  // namespace parallax::analysis
