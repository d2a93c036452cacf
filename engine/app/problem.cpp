#include "engine/app/problem.hpp"

#include <algorithm>
#include <cmath>

#include "base/cosmology.hpp"
#include "base/errors.hpp"
#include "base/io/snapshot_writer.hpp"
#include "base/log.hpp"
#include "engine/app/input_units.hpp"
#include "engine/integrator/resolution.hpp"
#include "engine/integrator/time_line.hpp"
#include "engine/physics/gravity/mesh.hpp"
#include "engine/physics/gravity/softening.hpp"
#include "engine/physics/sph/input.hpp"
#include "engine/physics/subgrid/input.hpp"

namespace parallax::run {
namespace {

constexpr double kDefaultLogStep = 0.025;
constexpr int kDefaultSteps = 128;

void resolve_times(RunConfig& config, const io::SnapshotHeader& header) {
  TimeConfig& time = config.time;
  const double start = time.start.value_or(header.time);
  if (config.cosmology && start <= 0) {
    throw InputError("the IC's Time is {}, which is no scale factor: set time.start", start);
  }
  if (time.end < start) throw InputError("time.end ({}) is before the start ({})", time.end, start);
  time.start = start;

  const Expansion expansion(config.cosmology);
  const double span = expansion.to_line(time.end) - expansion.to_line(start);
  const double step =
      time.max_step.value_or(config.cosmology ? kDefaultLogStep : span / kDefaultSteps);
  time.max_step = span > 0 ? std::min(step, span) : (step > 0 ? step : 1);
  resolve_outputs(config);
}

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

/// Returns the largest support of the softening.
double resolve_softening(RunConfig& config, const io::TypeCounts& counts, const Frame& frame) {
  GravityConfig& gravity = config.gravity;
  if (!gravity.uses_tree()) {
    gravity.softening.clear();
    gravity.max_physical_softening.clear();
    return 0;
  }
  const double last_a = config.cosmology ? config.time.end : 1;
  resolve_per_type(gravity.softening, "gravity.softening", counts, finest_softening(frame));
  resolve_per_type(gravity.max_physical_softening, "gravity.max_physical_softening", counts,
                   finest_softening(frame) * last_a);
  const auto at_start = gravity::Softening::at(gravity, config.cosmology ? *config.time.start : 1);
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
void check_softening_unit(const Problem& problem, const io::SnapshotHeader& header) {
  const RunConfig& config = problem.config;
  const std::vector<double>& softening = config.gravity.softening;
  for (std::size_t type = 0; type < std::min(softening.size(), header.softening.size()); ++type) {
    if (softening[type] > 0 &&
        std::abs(softening[type] * kKpcPerMpc / header.softening[type] - 1) < 1e-3) {
      throw InputError(
          "gravity.softening is {:g} kpc/h, but the run that wrote the IC had {:g} kpc/h: "
          "give it in the IC's unit, which is kpc/h",
          softening[type], header.softening[type]);
    }
  }
  if (softening.empty() || !config.cosmology) return;
  const double spacing =
      std::cbrt(problem.census.heaviest / Cosmology(*config.cosmology).mean_density());
  if (std::ranges::max(softening) < 1e-3 * spacing) {
    logging::warn(
        "gravity.softening is only 1/{:.0f} of the particles' spacing; is it in the IC's length "
        "unit?",
        spacing / std::ranges::max(softening));
  }
}

}  // namespace

Frame resolve_frame(RunConfig& config, const io::SnapshotHeader& header, const io::Census& census) {
  const Vec3d extent = census.high - census.low;
  if (!config.box) config.box = header.box;
  const Vec3d sides{(*config.box)[0], (*config.box)[1], (*config.box)[2]};
  if (!config.periodic) {
    const std::vector<double>& softening = config.gravity.softening;
    const double size =
        std::max(largest(extent), softening.empty() ? 0 : std::ranges::max(softening));
    return Frame::open_cube((census.low + census.high) * 0.5, size > 0 ? 2 * size : 1);
  }
  if (smallest(sides) <= 0) {
    throw InputError("the IC gives no BoxSize: set box.size, or box.periodic = false");
  }
  if (smallest(sides) < 1e-6 * largest(sides))
    throw InputError("box.size: sides differ over 1e6 times");
  for (int axis = 0; axis < 3; ++axis) {
    if (extent[axis] > 1.5 * sides[axis]) {
      throw InputError(
          "the particles span {:g} along {}, but the periodic box only {:g}; check "
          "box.size and its unit",
          extent[axis], "xyz"[axis], sides[axis]);
    }
  }
  return Frame::periodic_box(sides);
}

void resolve_outputs(RunConfig& config) {
  const TimeConfig& time = config.time;
  const double start = *time.start;
  const Expansion expansion(config.cosmology);
  if (!((expansion.to_line(time.end) - expansion.to_line(start)) / *time.max_step <=
        kMaxLongSteps)) {
    throw InputError("time.max_step ({}) needs over {} steps", *time.max_step, kMaxLongSteps);
  }

  std::vector<double>& outputs = config.output.times;
  for (const double output : outputs) {
    if (output < start || output > time.end) {
      throw InputError("output.times has {}, outside the run from {} to {}", output, start,
                       time.end);
    }
  }
  if (outputs.empty() || outputs.back() < time.end) outputs.push_back(time.end);
}

Problem resolve(RunConfig config, io::ParticleSet& ic) {
  const InputUnits given_units = convert_to_engine_units(config, ic);
  const io::Census census = io::Census::of(ic.particles);
  resolve_gas(config, census, ic.particles);
  const Frame frame = resolve_frame(config, ic.header, census);
  resolve_times(config, ic.header);
  if (config.cosmology && config.periodic) check_mean_density(config, census, Coverage::kAllMatter);
  check_subgrid_input(config, census, ic.particles);
  const double support =
      resolve_softening(config, allow_for_new_types(config, census.counts), frame);
  if (config.gravity.uses_mesh()) resolve_mesh(config.gravity, census, frame, support);

  Problem problem{std::move(config), census, frame, given_units, ic.files};
  problem.inputs.insert(problem.inputs.begin(), problem.config.file);
  if (!problem.config.cosmology) problem.unit_h = ic.header.unit_h;
  check_softening_unit(problem, ic.header);
  load_subgrid_tables(problem);
  return problem;
}

}  // namespace parallax::run
