#include "engine/app/memory_need.hpp"

#include <fmt/core.h>

#include "engine/analysis/memory_need.hpp"
#include "engine/domain/world.hpp"
#include "engine/particles/particles.hpp"
#include "engine/physics/sph/fields.hpp"
#include "engine/physics/sph/search.hpp"

namespace parallax::run {
namespace {

// The sizes below are in bytes per particle.

/// A position, mass, ID and type. A file's arrays have the same size as the device's.
constexpr double kLeastParticleBytes = sizeof(Position) + sizeof(float) + sizeof(std::uint64_t) + 1;
constexpr double kPhaseSpaceBytes = kLeastParticleBytes + sizeof(Vec3f);
constexpr double kForceBytes = 1 + 2 * sizeof(Vec3f);

/// Narrow positions, the leaf, and the blocks of a tree whose leaves are all full.
constexpr double kTreeBytes = 18;
constexpr double kKeyBytes = 8;

/// For gas: its neighbourhood with a second tree, and the scratch of the forces' pass.
constexpr double kNeighbourhoodBytes = (sph::kHasPoints ? 40 : 24) + kTreeBytes;
constexpr double kGasScratchBytes = 96, kFieldScratchBytes = 80;

/// For each neighbour: the lists, which take about 1.5 for warps and 1 on a CPU.
constexpr double kListBytes = exec::kWarps ? 1 : exec::kOffloads ? 0 : 0.6;

/// The influence function's size over the mesh's: an octant of the modes, or half that in a cube.
constexpr double kInfluenceShare = 1.0 / 16;

using analysis::own_share;

/// In units of this rank's share of the mesh. Two ranks of a CPU each hold all of it, and the
/// other's share once more.
double mesh_shares() {
  if (domain::alone()) return 1;
  return !exec::kOffloads && domain::ranks() == 2 ? 3 : 1.75;
}

}  // namespace

domain::MemoryNeed run_need(const RunConfig& config, const io::TypeCounts& counts) {
  const double particles = own_share(counts);
  const double gas = own_share(counts[kGasType]);
  const bool mhd = gas > 0 && config.hydro.mhd;
  const bool has_tree = config.gravity.uses_tree() || gas > 0;
  const double mesh =
      config.gravity.uses_mesh() ? analysis::mesh_bytes(config, config.gravity.mesh) : 0;

  const double tree = has_tree ? kTreeBytes * particles : 0;
  const double lodged = exec::kLodges ? tree : 0;
  const Fields fields = config.fields();
  double records = 0;
  for (int type = 0; type < kParticleTypes; ++type)
    records += static_cast<double>(fields.bytes_of(type)) * own_share(counts[type]);
  const double lists = kListBytes * config.hydro.neighbours;
  const double resting = exec::kOffloads || config.gravity.uses_mesh() ? 0 : sizeof(Vec3f);
  const double held = (kPhaseSpaceBytes + kForceBytes - resting) * particles + tree - lodged +
                      records + (kNeighbourhoodBytes + lists) * gas + kInfluenceShare * mesh;

  const bool analyses = !config.analysis.products.empty();
  const bool sorts = has_tree || config.gravity.uses_mesh() || analyses;
  const double stack = std::max(
      {sorts ? analysis::kSortScratchPerParticle * particles : 0,
       gas > 0 ? (kKeyBytes + sizeof(LocalIndex)) * particles + sizeof(GasState) * gas : 0,
       lodged + (kGasScratchBytes + (mhd ? kFieldScratchBytes : 0)) * gas, mesh_shares() * mesh});

  domain::MemoryNeed need = analysis::products_need(config.analysis, config, counts, stack);
  // With a tree, the particles are sorted when they are analysed, and need no copy.
  need.device += held + stack + (analyses && !has_tree ? kPhaseSpaceBytes * particles : 0);
  need.host_at_start = std::max(need.host_at_start, kPhaseSpaceBytes * particles);
  return need;
}

void require_memory_for_run(const RunConfig& config, const io::TypeCounts& counts) {
  const bool analyses = !config.analysis.products.empty();
  domain::require_memory(
      run_need(config, counts), analyses ? "this run with its analysis" : "this run",
      fmt::format("use more memory or more nodes, or fewer particles{}{}",
                  config.gravity.uses_mesh() ? ", or a coarser gravity.mesh" : "",
                  analyses ? ", or a smaller analysis.mesh or analysis.pixels" : ""));
}

void require_memory_for_analysis(const RunConfig& config, const io::TypeCounts& counts) {
  const double particles = own_share(counts);
  const double held =
      (config.analysis.wants(Product::kSubhalos) ? kPhaseSpaceBytes : kLeastParticleBytes) *
      particles;
  const double stack = analysis::kSortScratchPerParticle * particles;
  domain::MemoryNeed need = analysis::products_need(config.analysis, config, counts, stack);
  need.device += held + stack;
  need.host_at_start = std::max(need.host_at_start, held);
  domain::require_memory(
      need, "this analysis",
      "use more memory or more nodes, or a smaller analysis.mesh or analysis.pixels");
}

}  // namespace parallax::run
