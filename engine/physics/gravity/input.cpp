#include <algorithm>
#include <cmath>

#include "base/cosmology.hpp"
#include "base/errors.hpp"
#include "base/io/snapshot_writer.hpp"
#include "base/log.hpp"
#include "engine/physics/gravity/softening.hpp"

// Chooses the softenings and the mesh that suit an IC.
namespace parallax {
namespace {

// Types without particles get zero, so that they never widen a search.
void resolve_per_type(std::vector<double>& lengths, std::string_view key,
                      const io::TypeCounts& counts, double finest) {
  if (lengths.empty()) return;
  if (lengths.size() == 1) lengths.assign(kParticleTypes, lengths.front());
  lengths.resize(kParticleTypes, 0);
  for (int type = 0; type < kParticleTypes; ++type) {
    if (counts[type] == 0) {
      lengths[type] = 0;
    } else if (lengths[type] == 0) {
      throw InputError("{} must be above 0 for particle type {}, which the IC has", key, type);
    } else if (lengths[type] < finest) {
      throw InputError("{} is {:.3g} times smaller than positions resolve in a domain of this size",
                       key, finest / lengths[type]);
    }
  }
}

/// For stars and black holes that the run may make, unless they have their own.
void lend_softening_of_gas(std::vector<double>& lengths, int type) {
  if (lengths.size() < 2) return;
  lengths.resize(kParticleTypes);
  if (lengths[type] == 0) lengths[type] = lengths[kGasType];
}

/// Returns the largest support of the softening.
double resolve_softening(GravityConfig& gravity, const InitialState& state) {
  if (!gravity.uses_tree()) {
    gravity.softening.clear();
    gravity.max_physical_softening.clear();
    return 0;
  }
  io::TypeCounts counts = state.census.counts;
  for (int type = 0; type < kParticleTypes; ++type) {
    if (!state.new_types[type]) continue;
    ++counts[type];
    lend_softening_of_gas(gravity.softening, type);
    lend_softening_of_gas(gravity.max_physical_softening, type);
  }
  const Frame& frame = state.frame;
  const bool expands = state.volume.cosmology.has_value();
  const double last_a = expands ? state.end : 1;
  resolve_per_type(gravity.softening, "gravity.softening", counts,
                   gravity::finest_softening(frame));
  resolve_per_type(gravity.max_physical_softening, "gravity.max_physical_softening", counts,
                   gravity::finest_softening(frame) * last_a);
  const auto at_start = gravity::Softening::at(gravity, expands ? state.start : 1);
  const double support = gravity::kSplineSupport * std::ranges::max(at_start.lengths);
  if (frame.periodic && support > smallest(frame.sides()) / 2) {
    throw InputError(
        "gravity.softening reaches over {:.3g} of the box, and the limit is half; it "
        "must be in the IC's length unit",
        support / smallest(frame.sides()));
  }
  return support;
}

/// The side of the cubic lattice, or pair of lattices, that the particles may have started on.
std::optional<int> lattice_side(const io::Census& census, const Frame& frame) {
  const std::uint64_t most = std::ranges::max(census.counts);
  const std::uint64_t side = std::llround(std::cbrt(most));
  const bool cubic = smallest(frame.period) == largest(frame.period);
  if (!cubic || side * side * side != most || census.count() > 2 * most) return {};
  return static_cast<int>(side);
}

// The cut stays at the softening's support or beyond. Otherwise the tree would have to cancel
// the mesh's force, and would leave its errors.
void resolve_mesh(GravityConfig& gravity, const io::Census& census, const Frame& frame,
                  double support) {
  const Vec3d sides = frame.sides();
  const int fewest = std::max(kMinMesh, 2 * gravity.cut);
  const double coarsest = fewest * frame.length / smallest(sides) * (1 - 1e-6);
  const double finest = support > 0 ? gravity.cut * frame.length / support : kMaxMesh;
  // A mesh that is out of step with a lattice beats against it, which triples the early errors.
  const int in_step = 2 * lattice_side(census, frame).value_or(0);
  if (gravity.mesh == 0 && in_step >= coarsest && in_step <= std::min<double>(finest, kMaxMesh)) {
    gravity.mesh = in_step;
  } else if (gravity.mesh == 0) {
    const double spacing =
        std::cbrt(sides.x * sides.y * sides.z / static_cast<double>(census.count()));
    const double wanted = std::max(coarsest, std::min(2 * frame.length / spacing - 0.5, finest));
    gravity.mesh = gravity::fast_mesh_size(std::min<double>(wanted, kMaxMesh));
  } else if (gravity.mesh > 1.4 * finest) {
    logging::warn("gravity.mesh resolves the softening, which costs accuracy; {:.0f} would do",
                  finest);
  }
  if (gravity.mesh % 2 != 0) throw InputError("gravity.mesh must be even, not {}", gravity.mesh);
  if (gravity.mesh < coarsest) {
    throw InputError("gravity.mesh ({}) leaves under {} cells along the shortest side",
                     gravity.mesh, fewest);
  }
}

// Snapshots are in kpc/h whatever their IC was in, so a softening in Mpc/h is an easy mistake.
void check_softening_unit(const std::vector<double>& softening, const InitialState& state) {
  const io::SnapshotHeader& header = state.ic.header;
  for (std::size_t type = 0; type < std::min(softening.size(), header.softening.size()); ++type) {
    if (softening[type] > 0 &&
        std::abs(softening[type] * kKpcPerMpc / header.softening[type] - 1) < 1e-3) {
      throw InputError(
          "gravity.softening is {:g} kpc/h, but the run that wrote the IC had {:g} kpc/h: "
          "give it in the IC's unit, which is kpc/h",
          softening[type], header.softening[type]);
    }
  }
  if (softening.empty() || !state.volume.cosmology) return;
  const double spacing =
      std::cbrt(state.census.heaviest / Cosmology(*state.volume.cosmology).mean_density());
  if (std::ranges::max(softening) < 1e-3 * spacing) {
    logging::warn(
        "gravity.softening is only 1/{:.0f} of the particles' spacing; is it in the IC's length "
        "unit?",
        spacing / std::ranges::max(softening));
  }
}

}  // namespace

int gravity::fast_mesh_size(double cells) {
  for (int size = std::max(kMinMesh, 2 * static_cast<int>(std::ceil(cells / 2)));; size += 2) {
    int rest = size;
    for (const int prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return size;
  }
}

void GravityConfig::resolve(InitialState& state) {
  const double support = resolve_softening(*this, state);
  if (uses_mesh()) resolve_mesh(*this, state.census, state.frame, support);
  check_softening_unit(softening, state);
}

}  // namespace parallax
