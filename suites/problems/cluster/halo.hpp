#pragma once

#include "base/io/particle_arrays.hpp"
#include "suites/harness/measures/statistics.hpp"
#include "suites/problems/cluster/cluster.hpp"

// Measures the zoomed halo at z = 0, with none of the engine's analysis.
namespace parallax::suites::cluster {

/// A sphere of 200 times the critical density.
struct Halo {
  Point centre;
  double mass, radius;
  double gas_fraction;   ///< Over the cosmic one.
  double offset;         ///< Of the centre of mass, over the radius.
  int heavy_particles;   ///< Of types 2 and above.
  double nearest_heavy;  ///< Over the radius.
};

/// The densest peak near the parent's halo, by shrinking spheres (Power et al. 2003), centred on
/// the minimum of its potential. Throws RunError if no halo has formed there.
Halo find_halo(const io::ParticleSet& snapshot, const ParentHalo& parent);

/// The outer radii of the shells, ten to a decade and up to twice the parent's R200. The first is a
/// sphere that should hold about 100 gas particles. Only the snapshot's gas mass matters.
std::vector<double> shell_edges(const io::ParticleSet& snapshot, const ParentHalo& parent);

/// The gas's "gas_density", "sph_density", "temperature" in kelvin, "entropy" as P / rho^(5/3), and
/// mean "radius". With elements, also the shares of "oxygen" and "iron", the "metallicity", and the
/// "enclosed_metallicity".
Statistics gas_profiles(const io::ParticleSet& snapshot, const Point& centre,
                        const std::vector<double>& edges);

/// The logarithmic slope of the entropy, fitted to the shells between two radii.
double entropy_slope(const Statistics& profiles, double inner, double outer);

/// The K200 of Voit, Kay & Bryan (2005).
double entropy_scale(const Halo& halo);

}  // namespace parallax::suites::cluster
