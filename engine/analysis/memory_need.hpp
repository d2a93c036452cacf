#pragma once

#include "base/io/snapshot_writer.hpp"
#include "base/volume.hpp"
#include "engine/analysis/config.hpp"
#include "engine/domain/memory_budget.hpp"

namespace parallax::analysis {

/// The bytes of this rank's part of a mesh with `cells` along the longest side of the
/// volume's box. Zero while either is unknown.
double mesh_bytes(const Volume& volume, int cells);

/// What the sort of one particle needs of the scratch stack, which never shrinks.
inline constexpr double kSortScratchPerParticle = 24;

/// The mean number of particles on a rank, of one type or of all.
double own_share(std::uint64_t count);
double own_share(const io::TypeCounts& counts);

/// The memory that the products need beyond the particles themselves and a scratch stack of `stack`
/// bytes, which must be large enough to sort them.
domain::MemoryNeed products_need(const AnalysisConfig& analysis, const Volume& volume,
                                 const io::TypeCounts& counts, double stack);

}  // namespace parallax::analysis
