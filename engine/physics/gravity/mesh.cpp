#include "engine/physics/gravity/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/exec/strips.hpp"
#include "engine/physics/gravity/config.hpp"
#include "engine/physics/gravity/interpolate.hpp"

namespace parallax::gravity {
namespace {

Vec3d cell_size(const Frame& frame, const CloudScale& scale) {
  const Vec3d sides = frame.sides();
  return {sides.x / scale.cells.x, sides.y / scale.cells.y, sides.z / scale.cells.z};
}

MeshForce mesh_force_of(const GravityConfig& config) {
  if (config.uses_tree()) return MeshForce::kLongRange;
  return config.deconvolve ? MeshForce::kDeconvolved : MeshForce::kPlain;
}

struct ApplyInfluence {
  static constexpr const char* kName = "apply influence function";
  static constexpr Index kWork = 32;
  static constexpr int kRegisters = exec::kMostRegisters;
  domain::Pencil pencil;
  FoldedRows rows;
  exec::View<const float> influence;
  float factor;
  exec::View<exec::Complex> modes;

  PARALLAX_KERNEL void operator()(Index item) const {
    const exec::Strip strip = exec::strip_of(item);
    const Vec3i at = exec::unflatten(strip.row, pencil.layout.cells.y, 1);
    const Vec3i k = pencil.wave_vector(at);
    const Index octant_row = rows.slot(exec::max(k.x, -k.x), exec::max(k.y, -k.y));
    const int count = pencil.modes_per_row();
    const Index first = pencil.layout.mode(at.x, at.y, 0);
    PARALLAX_STRIP
    for (int z = strip.first; z < count; z += exec::kStripsPerRow) {
      const float gain = influence[octant_row * count + z] * factor;
      modes[first + z].re *= gain;
      modes[first + z].im *= gain;
    }
  }
};

}  // namespace

CloudScale cloud_scale(const Frame& frame, int cells) {
  const auto along = [&](std::int64_t period) {
    const double share = static_cast<double>(period) / kFrameQuanta;
    return period == kFrameQuanta ? cells : fast_mesh_size(cells * share * (1 - 1e-6));
  };
  const Vec3i counts{along(frame.period.x), along(frame.period.y), along(frame.period.z)};
  const Vec3d period = frame.period.as<double>();
  return {{counts.x / period.x, counts.y / period.y, counts.z / period.z}, counts};
}

Mesh::Mesh(const Particles& particles, const GravityConfig& config, double gravity_constant)
    : force_(mesh_force_of(config)),
      shape_(SplitShape::of(config.cut)),
      gravity_constant_(gravity_constant),
      scale_(cloud_scale(particles.frame, config.mesh)),
      cell_size_(cell_size(particles.frame, scale_)),
      grid_(domain::RankGrid::for_mesh(scale_.cells)),
      convolution_(scale_.cells, grid_),
      influence_(influence_function(convolution_.modes(), cell_size_, force_, shape_)),
      deposit_(particles) {}

double Mesh::softening() const {
  return force_ == MeshForce::kLongRange ? cut().length / shape_.depth() : largest(cell_size_);
}

double Mesh::accelerate(Particles& particles, bool with_energy, Timers& timers) {
  const exec::MeshLayout& layout = convolution_.cells().layout;
  const std::optional<MeshPatch> mesh_patch =
      fastest_mesh_patch_of(particles, scale_, grid_, timers);
  const Index start = mesh_patch ? mesh_patch->pencil_start() : 0;
  const exec::Scratch<float> mesh(
      std::max(start + convolution_.floats(), mesh_patch ? mesh_patch->size() : 0));
  const exec::View<float> pencil = mesh.view().part(start, convolution_.floats());
  double mass_unit = 0;
  {
    const Timers::Scope scope(timers, "deposit");
    mass_unit = deposit_.assign(particles, scale_, layout, mesh.view(), mesh_patch);
  }
  {
    const Timers::Scope scope(timers, "fft");
    const Vec3d sides = particles.frame.sides();
    const double factor = 4 * std::numbers::pi * gravity_constant_ * mass_unit *
                          std::pow(largest(cell_size_), 2) / (sides.x * sides.y * sides.z);
    const FoldedRows rows = FoldedRows::of(convolution_.modes(), cell_size_);
    convolution_.apply(pencil, [&](const domain::Pencil& part, exec::View<exec::Complex> modes) {
      exec::launch(
          exec::strips(part.layout.rows()),
          ApplyInfluence{part, rows, influence_.view(), static_cast<float>(factor), modes});
    });
  }
  const Timers::Scope scope(timers, "interpolate");
  if (!mesh_patch || mesh_patch->is_whole()) {
    extend_rows(layout, pencil);
    if (mesh_patch) mesh_patch->pencil_to_patch(mesh.view());
    return interpolate(particles, DenseCells{layout}, mesh.view(), with_energy);
  }
  mesh_patch->pencil_to_patch(mesh.view());
  return interpolate(particles, mesh_patch->cells(), mesh.view(), with_energy);
}

template <class Cells>
double Mesh::interpolate(Particles& particles, const Cells& cells, exec::View<const float> depth,
                         bool with_energy) const {
  const Vec3d per_cell{1 / cell_size_.x, 1 / cell_size_.y, 1 / cell_size_.z};
  const Vec3f per_twelve_cells = (per_cell * (1.0 / 12)).as<float>();
  const InterpolateGradient<Cells> gradient{
      particles.position.view(),         scale_, cells, depth, per_twelve_cells,
      particles.mesh_acceleration.view()};
  gradient.launch();
  if (!with_energy) return 0;
  const SumMassTimesDepth<Cells> binding{particles.position.view(), particles.mass.view(), scale_,
                                         cells, depth};
  return -exec::reduce(particles.size(), binding).value / 2;
}

}  // namespace parallax::gravity
