#include <fmt/core.h>

#include <cmath>

#include "suites/problems/cluster/checks.hpp"

namespace parallax::suites::cluster {

void check_halo(const io::ParticleSet& today, const ParentHalo& parent, Build build,
                SuiteResult& result) {
  constexpr double kLeastMass = 1e4;
  const Halo halo = find_halo(today, parent);
  const std::string name = name_of(build) + ".";
  result.add_check(name + "cluster_mass",
                   fmt::format("1e14 Msun/h over M200, which is {:.3g} Msun/h", 1e10 * halo.mass),
                   kLeastMass / halo.mass, {1, "Required: the halo is a cluster."});
  result.add_check(name + "parent_mass", "Relative difference of M200 from that in the parent box",
                   std::abs(halo.mass / parent.mass - 1),
                   {0.1, "Required: the added small-scale power leaves the halo its mass."});
  result.add_check(
      name + "heavy_particles",
      fmt::format("Heavy particles within R200; the nearest is at {:.2f} R200", halo.nearest_heavy),
      halo.heavy_particles, {0, "Exact: they would heat the halo by scattering."});
  result.add_check(
      name + "relaxed", "Distance from the potential's minimum to the centre of mass, over R200",
      halo.offset, {0.07, "Published: the limit of Neto et al. (2007) for a relaxed halo."});
  result.add_check(
      name + "baryon_fraction",
      fmt::format("Distance from 0.95 of the baryon fraction within R200, which is {:.3f} of the "
                  "cosmic one",
                  halo.gas_fraction),
      std::abs(halo.gas_fraction - 0.95),
      {0.1, "Required: 0.85 to 1.05. Gas that cannot cool keeps nearly its cosmic share."});
}

void check_entropy(const io::ParticleSet& today, const ParentHalo& parent, Build build,
                   SuiteResult& result) {
  const Halo halo = find_halo(today, parent);
  Statistics profiles = gas_profiles(today, halo.centre, shell_edges(today, parent));
  const double slope = entropy_slope(profiles, 0.2 * halo.radius, halo.radius);
  result.add_check(
      name_of(build) + ".entropy_slope",
      fmt::format("Distance from 1.1 of the entropy's slope from 0.2 to 1 R200 without conduction, "
                  "which is {:.2f}",
                  slope),
      std::abs(slope - 1.1),
      {0.3,
       "Published: non-radiative clusters have a slope of 1.1 (Voit, Kay & Bryan 2005). "
       "The margin is required, for one cluster's departure from their median."});
  for (double& radius : profiles["radius"]) radius /= halo.radius;
  for (double& entropy : profiles["entropy"]) entropy /= entropy_scale(halo);
  const std::string path = fmt::format("entropy/{}/", name_of(build));
  result.add_array(path + "radius", profiles["radius"]);
  result.add_array(path + "entropy", profiles["entropy"]);
  // Their fit to SPH clusters.
  result.add_array("entropy/baseline/radius", {0.2, 1});
  result.add_array("entropy/baseline/entropy", {1.32 * std::pow(0.2, 1.1), 1.32});
}

}  // namespace parallax::suites::cluster
