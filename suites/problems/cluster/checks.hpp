#pragma once

#include <algorithm>

#include "suites/problems/cluster/halo.hpp"

namespace parallax::suites::cluster {

/// Checks the halo's mass and baryon fraction, and that it is relaxed and has no heavy particles.
void check_halo(const io::ParticleSet& today, const ParentHalo& parent, Build build,
                SuiteResult& result);

/// Checks the slope of the entropy profile, in a run without conduction.
void check_entropy(const io::ParticleSet& today, const ParentHalo& parent, Build build,
                   SuiteResult& result);

/// Both builds' runs against their ensemble, of which neither is a member.
void check_against_noise(const Runs& runs, const ParentHalo& parent, std::uint32_t seed,
                         SuiteResult& result);

/// The same with subgrid physics: the stars, the black holes, and the phases, profiles and metals
/// of the gas.
void check_galaxies(const Runs& runs, std::uint32_t seed, SuiteResult& result);

/// Checks that a run with all subgrid physics has used each model, and accounts for its mass, each
/// element and its energy. Adds its histories to the arrays.
void check_budgets(const std::filesystem::path& ic, const RunOutput& run, Build build,
                   SuiteResult& result);

/// Checks that the subgrid stages of a run on a device have left the particles there.
void check_subgrid_transfers(const RunOutput& run, SuiteResult& result);

/// One statistic of all members, row after row, for the figures.
inline std::vector<double> joined(const std::vector<Statistics>& members, const std::string& name) {
  std::vector<double> all;
  for (const Statistics& member : members)
    std::ranges::copy(member.at(name), std::back_inserter(all));
  return all;
}

}  // namespace parallax::suites::cluster
