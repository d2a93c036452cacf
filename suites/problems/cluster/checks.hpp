#pragma once

#include "suites/problems/cluster/halo.hpp"

namespace parallax::suites::cluster {

/// The halo's mass, purity, baryons and calm.
void check_halo(const io::ParticleSet& today, const ParentHalo& parent, Build build,
                SuiteResult& result);

/// Of a run without conduction.
void check_entropy(const io::ParticleSet& today, const ParentHalo& parent, Build build,
                   SuiteResult& result);

/// Both builds' runs against their ensemble, of which neither is a member.
void check_against_noise(const Runs& runs, const ParentHalo& parent, std::uint32_t seed,
                         SuiteResult& result);

/// The same with subgrid physics: the stars, the black holes, and the phases, profiles and metals
/// of the gas.
void check_galaxies(const Runs& runs, std::uint32_t seed, SuiteResult& result);

/// That a run with all subgrid physics has used each model, and can account for its mass, each
/// element and its energy. Adds its histories to the arrays.
void check_budgets(const std::filesystem::path& ic, const RunOutput& run, Build build,
                   SuiteResult& result);

/// That the subgrid stages of a run on a device have left the particles there.
void check_subgrid_transfers(const RunOutput& run, SuiteResult& result);

}  // namespace parallax::suites::cluster
