#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/cosmology.hpp"
#include "engine/analysis/halos/catalogue.hpp"
#include "engine/tree/tree.hpp"

// Measurements in spheres about each group's centre, over all particles, members or not. Every rank
// has all groups, and adds what its own particles contribute.
namespace parallax::halos {

/// The comoving densities of kOverdensityNames.
std::array<double, kOverdensities> overdensities(const Cosmology& cosmology, double a);

/// Finds where the mean density inside a sphere falls to each of `densities`.
void measure_overdensities(const Particles& particles, const tree::Tree& tree,
                           const std::array<double, kOverdensities>& densities,
                           std::vector<Group>& groups);

/// kShells shells for each group, out to twice its R200m or, without that, to its extent.
std::vector<Shell> measure_profiles(const Particles& particles, const tree::Tree& tree, double a,
                                    std::span<const Group> groups);

}  // namespace parallax::halos
