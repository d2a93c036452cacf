#include "suites/harness/measures/groups.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <unordered_map>

#include "base/errors.hpp"
#include "suites/harness/runner/analysis_file.hpp"

namespace parallax::suites {
namespace {

using GroupOfParticle = std::unordered_map<std::uint64_t, std::size_t>;

GroupMatch match_group(const Group& group, const std::vector<Group>& others,
                       const GroupOfParticle& other_of, double box) {
  std::map<std::size_t, double> shared_with;
  for (const std::uint64_t id : group.members) {
    if (const auto found = other_of.find(id); found != other_of.end()) ++shared_with[found->second];
  }
  if (shared_with.empty()) return {group.mass, -1, 1, box};
  const auto best =
      std::ranges::max_element(shared_with, {}, [](const auto& entry) { return entry.second; });
  const Group& partner = others[best->first];
  const double in_either = group.members.size() + partner.members.size() - best->second;
  const auto offset = [&](int axis) {
    return std::remainder(partner.centre[axis] - group.centre[axis], box);
  };
  return {group.mass, partner.mass / group.mass - 1, 1 - best->second / in_either,
          std::hypot(offset(0), offset(1), offset(2))};
}

std::vector<std::vector<std::uint64_t>> sorted_memberships(const std::vector<Group>& groups) {
  std::vector<std::vector<std::uint64_t>> lists;
  for (const Group& group : groups) std::ranges::sort(lists.emplace_back(group.members));
  std::ranges::sort(lists);
  return lists;
}

}  // namespace

std::vector<Group> read_groups(const std::filesystem::path& analysis) {
  const AnalysisFile file(analysis);
  const auto ids = file.values<std::uint64_t>("IDs/ID");
  const auto lengths = file.values<std::uint64_t>("Group/GroupLen");
  const auto offsets = file.values<std::uint64_t>("Group/GroupOffset");
  const auto masses = file.values("Group/GroupMass");
  const auto centres = file.values("Group/GroupCM");
  std::vector<Group> groups(lengths.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (offsets.at(i) > ids.size() || lengths[i] > ids.size() - offsets[i]) {
      throw RunError("{}: the members of group {} lie beyond the IDs", analysis.string(), i);
    }
    const auto first = ids.begin() + offsets[i];
    groups[i] = {{first, first + lengths[i]},
                 masses.at(i),
                 {centres.at(3 * i), centres.at(3 * i + 1), centres.at(3 * i + 2)}};
  }
  return groups;
}

std::vector<GroupMatch> match_groups(const std::vector<Group>& groups,
                                     const std::vector<Group>& others, std::size_t least_members,
                                     double box) {
  GroupOfParticle other_of;
  for (std::size_t i = 0; i < others.size(); ++i) {
    for (const std::uint64_t id : others[i].members) other_of[id] = i;
  }
  std::vector<GroupMatch> matches;
  for (const Group& group : groups) {
    if (group.members.size() >= least_members) {
      matches.push_back(match_group(group, others, other_of, box));
    }
  }
  return matches;
}

double count_unequal_groups(const std::vector<Group>& a, const std::vector<Group>& b) {
  if (a.empty() && b.empty()) return std::nan("");
  std::vector<std::vector<std::uint64_t>> unequal;
  std::ranges::set_symmetric_difference(sorted_memberships(a), sorted_memberships(b),
                                        std::back_inserter(unequal));
  return static_cast<double>(unequal.size());
}

}  // namespace parallax::suites
