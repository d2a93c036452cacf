#pragma once

#include "base/io/snapshot_writer.hpp"
#include "engine/app/problem.hpp"
#include "engine/domain/memory_budget.hpp"

// Checks that work fits in memory. All ranks call them together, with the global particle counts.
namespace parallax::run {

/// The configuration need not be resolved: a mesh whose size or box is unknown counts as nothing.
domain::MemoryNeed run_need(const RunConfig& config, const io::TypeCounts& counts);

/// For an IC's header, and again for the resolved or restored problem, with its meshes and its
/// analysis. Each `require_` function throws InputError.
void require_memory_for_run(const RunConfig& config, const io::TypeCounts& counts);

/// For a snapshot's header, and again once `config.analysis` is that of its plan.
void require_memory_for_analysis(const RunConfig& config, const io::TypeCounts& counts);

}  // namespace parallax::run
