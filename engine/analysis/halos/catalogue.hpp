#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/particle_types.hpp"
#include "engine/exec/vec3.hpp"

// Lengths are comoving, and velocities peculiar.
namespace parallax::halos {

inline constexpr std::array kOverdensityNames{"Mean200", "Crit200", "Crit500", "TopHat200"};
inline constexpr int kOverdensities = kOverdensityNames.size();

struct Group {
  std::uint64_t label = 0;  ///< The lowest ID among the members that link.
  std::int64_t length = 0;
  std::array<std::int64_t, kParticleTypes> length_by_type{};
  double mass = 0;
  Vec3d centre_of_mass{};
  Vec3d velocity{};
  double extent = 0;  ///< From the centre of mass to the farthest member.
  Vec3d centre{};     ///< The member with the lowest potential.
  std::array<double, kOverdensities> overdensity_mass{}, overdensity_radius{};
  std::int64_t subhalos = 0;
};

struct Subhalo {
  std::uint64_t group_label = 0;
  std::int64_t length = 0;
  double mass = 0;
  Vec3d centre{};
  Vec3d velocity{};
  double peak_speed = 0;  ///< The greatest circular velocity.
  double peak_radius = 0;
  double half_mass_radius = 0;
};

inline constexpr int kShells = 20;

struct Shell {
  double radius;  ///< The outer edge.
  std::int64_t count;
  double density, enclosed_mass, radial_velocity, dispersion;
};

struct Catalogue {
  std::vector<Group> groups;            ///< Longest first, then by label.
  std::vector<Subhalo> subhalos;        ///< Group by group, longest first; on rank 0 alone.
  std::vector<Shell> shells;            ///< kShells for each of the first groups.
  std::vector<std::size_t> own_groups;  ///< Indices of the groups whose members this rank has.
  /// Members of `own_groups`: each subhalo from its most bound particle on, then the rest by ID.
  std::vector<std::uint64_t> member_ids;
  double linking_seconds = 0;  ///< From the sort to the list of groups.
};

}  // namespace parallax::halos
