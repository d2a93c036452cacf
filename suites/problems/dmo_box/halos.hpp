#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "suites/harness/measures/groups.hpp"
#include "suites/problems/dmo_box/agreement.hpp"

// The checks on friends-of-friends groups at z = 0.
namespace parallax::suites::dmo_box {

/// The shortest group that the suite asks for.
inline constexpr int kLeastMembers = 32;

/// The groups that `build` finds in `snapshot`. Leaves NAME.hdf5 and NAME.log.
std::vector<Group> find_groups(const Runner& runner, Build build, const std::string& name,
                               const std::filesystem::path& snapshot);

/// Compares the numbers of groups above several masses with a published fit.
void check_mass_function(const Box& box, const std::vector<Group>& groups, Build build,
                         SuiteResult& result);

/// Both builds must find the same groups in one snapshot.
void check_group_finders_agree(const Runner& runner, const std::filesystem::path& snapshot,
                               SuiteResult& result);

/// Matches the haloes of the two builds' runs by their particles. The scatter of `ensemble` says
/// how far rounding alone moves them.
void check_halos_agree(const Box& box, const PerBuild<Observables>& builds,
                       const std::vector<Observables>& ensemble, SuiteResult& result);

}  // namespace parallax::suites::dmo_box
