#pragma once

#include "suites/cluster/halo.hpp"

namespace parallax::suites::cluster {

/// Both builds' runs of `problem` against its ensemble, of which neither is a member: the stars,
/// the black holes, and the phases, profiles and metals of the gas.
void check_galaxies(const Engines& engines, const Problem& problem, const PerBuild<RunOutput>& runs,
                    std::uint32_t seed, SuiteResult& result);

}  // namespace parallax::suites::cluster
