#include "engine/analysis/memory_need.hpp"

#include <numeric>

#include "engine/domain/fft.hpp"
#include "engine/physics/gravity/mesh.hpp"

namespace parallax::analysis {
namespace {

/// A position and a mass: see `fields::blank_points`.
constexpr double kPointBytes = sizeof(Position) + sizeof(float);

/// For each particle of a linking type: the tree, and its component.
constexpr double kLinkingBytes = 22;

/// The image itself, a download of it, and its sum over the ranks.
constexpr double kHostBytesPerPixel = 2 * sizeof(float) + sizeof(double);

Vec3d sides_of(const Volume& volume) {
  return volume.box ? Vec3d{(*volume.box)[0], (*volume.box)[1], (*volume.box)[2]} : Vec3d{};
}

/// Every rank holds all pixels. An open system's image is at least a quarter as high as wide.
double pixel_count(const AnalysisConfig& analysis, const Volume& volume) {
  const Vec3d sides = sides_of(volume);
  const double across = sides[(analysis.axis + 1) % 3];
  const double up = sides[(analysis.axis + 2) % 3];
  const double shape = !volume.periodic ? 0.25
                       : up > 0         ? std::min(across, up) / std::max(across, up)
                                        : 0;
  return shape * analysis.pixels * analysis.pixels;
}

}  // namespace

double own_share(std::uint64_t count) { return static_cast<double>(count) / domain::ranks(); }

double own_share(const io::TypeCounts& counts) {
  return own_share(std::reduce(counts.begin(), counts.end()));
}

double mesh_bytes(const Volume& volume, int cells) {
  const Vec3d sides = sides_of(volume);
  if (cells == 0 || !volume.periodic || !(smallest(sides) > 1e-6 * largest(sides))) return 0;
  const Vec3i shape = gravity::cloud_scale(Frame::periodic_box(sides), cells).cells;
  return sizeof(float) *
         static_cast<double>(domain::Fft::floats(shape, domain::RankGrid::for_mesh(shape)));
}

domain::MemoryNeed products_need(const AnalysisConfig& analysis, const Volume& volume,
                                 const io::TypeCounts& counts, double stack) {
  const double mesh = mesh_bytes(volume, analysis.mesh);
  const double points = kPointBytes * own_share(counts);
  domain::MemoryNeed need;
  if (analysis.wants(Product::kPower)) {
    const double transpose = domain::alone() ? 0 : std::max(0.0, 0.75 * mesh - stack);
    need.merge({std::max(mesh + points, 2 * mesh + transpose)});
  }
  if (analysis.wants(Product::kDensity)) need.merge({mesh + points});
  if (analysis.wants(Product::kGroups)) {
    double linking = 0;
    for (int type = 0; type < kParticleTypes; ++type) {
      if (std::ranges::count(analysis.linking_types, type) > 0) linking += own_share(counts[type]);
    }
    need.merge({kLinkingBytes * linking});
  }
  if (analysis.wants(Product::kImage)) {
    const double pixels = pixel_count(analysis, volume);
    need.merge({sizeof(float) * pixels + points});
    need.merge({sizeof(float) * pixels, kHostBytesPerPixel * pixels});
  }
  return need;
}

}  // namespace parallax::analysis
