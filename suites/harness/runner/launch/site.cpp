#include "suites/harness/runner/launch/site.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace parallax::suites {
namespace {

int divided_up(int count, int parts) { return (count - 1) / parts + 1; }

}  // namespace

bool Site::uses_mpirun(const Layout& layout) const {
  return launcher == LauncherKind::kMpirun ||
         (launcher == LauncherKind::kAutomatic && layout.ranks > 1);
}

int Site::nodes_for(const Layout& layout) const {
  int room = std::max(1, node.cores / std::max(1, layout.threads));
  if (layout.gpu && node.gpus > 0) room = std::min(room, node.gpus);
  const int wanted = divided_up(layout.ranks, room);
  return uses_slurm() ? wanted : std::min(wanted, mpirun.nodes);
}

int Site::ranks_per_node(const Layout& layout) const {
  return divided_up(layout.ranks, nodes_for(layout));
}

bool Site::has_cores_for(const Layout& layout) const {
  return std::int64_t{ranks_per_node(layout)} * layout.threads <= node.cores;
}

int Site::threads_for(int ranks) const {
  const int sharing = node.gpus > 0  ? node.gpus
                      : uses_slurm() ? ranks
                                     : divided_up(ranks, mpirun.nodes);
  return std::max(1, node.cores / sharing);
}

std::optional<std::string> Site::objection_to_ranks() const {
  if (launcher == LauncherKind::kLocal) return "the local launcher starts one rank only";
  // A module that the job loads may provide the program.
  if (!uses_slurm() && modules.empty() && !find_program(mpirun.program)) {
    return fmt::format("{} was not found, so only one rank can be started", mpirun.program);
  }
  return std::nullopt;
}

void Site::require_room(const Layout& layout) const {
  if (uses_slurm() && layout.threads > node.cores) {
    throw InputError("a rank of {} threads does not fit a node of {} cores", layout.threads,
                     node.cores);
  }
}

}  // namespace parallax::suites
