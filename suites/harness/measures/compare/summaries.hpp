#pragma once

#include "suites/harness/measures/compare/criteria.hpp"
#include "suites/harness/measures/statistics.hpp"

// Statistics of any snapshot, which chaos leaves nearly alone. "NAME_count" has the number of
// particles in each bin of "NAME", or for the speed twice that.
namespace parallax::suites::compare {

/// In Slabs: the rms "speed", and the gas's "gas_mass" and "gas_energy". Also the "mass" of the
/// gas, the stars, the black holes, these three, and all.
Statistics summarise_particles(const snapshot::Snapshot& snapshot, const snapshot::Header& target,
                               const Criteria& criteria);

/// The `--set` arguments with which the engine makes of `snapshot` what it can make of `a`,
/// followed by those of the user that apply to it.
std::vector<std::string> analysis_settings(const snapshot::Snapshot& a,
                                           const snapshot::Snapshot& snapshot,
                                           const std::vector<std::string>& overrides);

/// Adds the "map" and its "map_columns", and as far as the file has them the "power" at "power_k",
/// the "halos" (the mass in the first 1, 3, 10 and so on) and their mean "halo_profile".
void add_analysis(const std::filesystem::path& products, Statistics& statistics);

}  // namespace parallax::suites::compare
