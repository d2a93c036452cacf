#include "engine/analysis/config.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/settings.hpp"
#include "engine/app/run_config.hpp"

namespace parallax {
namespace {

constexpr int kMaxPixels = 16384;

std::vector<Product> read_products(const Settings& settings) {
  std::set<Product> products;
  for (const int choice :
       settings.choices("analysis.products", {kProductNames.begin(), kProductNames.end()})) {
    products.insert(static_cast<Product>(choice));
  }
  if (products.contains(Product::kSubhalos)) products.insert(Product::kHalos);
  if (products.contains(Product::kHalos)) products.insert(Product::kGroups);
  return {products.begin(), products.end()};
}

std::vector<int> read_linking_types(const Settings& settings) {
  std::vector<int> types;
  for (const double type : settings.numbers("analysis.linking_types", {0, kParticleTypes - 1})) {
    if (type != std::floor(type))
      throw InputError("analysis.linking_types must be whole numbers, not {}", type);
    types.push_back(static_cast<int>(type));
  }
  return types;
}

}  // namespace

bool AnalysisConfig::wants(Product product) const {
  return std::ranges::count(products, product) > 0;
}

AnalysisConfig read_analysis(const Settings& settings) {
  AnalysisConfig config;
  const auto small_integer = [&](std::string_view key, Range range, int fallback) {
    return static_cast<int>(settings.integer(key, range).value_or(fallback));
  };
  config.products = read_products(settings);
  config.mesh = small_integer("analysis.mesh", {kMinMesh, kMaxMesh}, 0);
  if (config.mesh % 2 != 0) throw InputError("analysis.mesh must be even, not {}", config.mesh);
  config.pixels = small_integer("analysis.pixels", {kMinMesh, kMaxPixels}, 0);
  config.axis = small_integer("analysis.axis", {0, 2}, config.axis);
  config.linking_factor =
      settings.number("analysis.linking_factor", {0, 1, true}).value_or(config.linking_factor);
  config.linking_length = settings.number("analysis.linking_length", kPositive);
  if (config.linking_length && settings.has("analysis.linking_factor"))
    throw InputError("give analysis.linking_length or analysis.linking_factor, not both");
  config.linking_types = read_linking_types(settings);
  config.min_members = settings.integer("analysis.min_members", {2}).value_or(config.min_members);
  config.profiles = settings.integer("analysis.profiles", kNotNegative).value_or(config.profiles);
  return config;
}

}  // namespace parallax
