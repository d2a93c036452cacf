#include "engine/analysis/config.hpp"

#include <set>

#include "base/keys.hpp"

namespace parallax {

bool AnalysisConfig::wants(Product product) const {
  return std::ranges::count(products, product) > 0;
}

void AnalysisConfig::declare(Keys& keys) {
  add_keys(keys.table("analysis").may_change_on_restart());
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
