#pragma once

#include "suites/cluster/halo.hpp"

namespace parallax::suites::cluster {

/// The halo's mass, purity, baryons and calm.
void check_halo(const io::ParticleSet& today, const ParentHalo& parent, Build build,
                SuiteResult& result);

/// Of a run without conduction.
void check_entropy(const io::ParticleSet& today, const ParentHalo& parent, Build build,
                   SuiteResult& result);

/// Both builds' runs of `problem` against its ensemble, of which neither is a member.
void check_against_noise(const Engines& engines, const Problem& problem, const ParentHalo& parent,
                         const PerBuild<std::filesystem::path>& outcomes, std::uint32_t seed,
                         SuiteResult& result);

}  // namespace parallax::suites::cluster
