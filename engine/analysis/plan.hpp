#pragma once

#include "engine/analysis/config.hpp"
#include "engine/physics/gravity/config.hpp"

namespace parallax::analysis {

/// What to make of the particles, with every default filled in.
struct Plan {
  AnalysisConfig config;
  std::optional<CosmologicalParameters> cosmology;
  bool code_units = false;
  double softening = 0;  ///< Comoving.
  double max_physical_softening = 0;
  std::array<std::uint64_t, kParticleTypes> counts{};
  int added_id_bits = 0;  ///< Low bits that make IDs unique, and that the catalogue leaves out.
};

/// All is in the engine's units. Throws InputError for a product that cannot be made.
Plan make_plan(const AnalysisConfig& wanted, const Volume& volume, const GravityConfig& gravity,
               const Frame& frame, const io::Census& census);

/// Every product that the snapshot allows but the density field, which is as large as a snapshot.
std::vector<Product> default_products(const AnalysisConfig& config, const Volume& volume,
                                      const io::Census& census, bool has_velocities);

}  // namespace parallax::analysis
