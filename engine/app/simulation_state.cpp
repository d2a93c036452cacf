#include "engine/app/simulation.hpp"
#include "engine/particles/archive_buffer.hpp"
#include "engine/particles/archive_frame.hpp"

// All that the next step depends on.
namespace parallax::run {

void Simulation::save(Archive& archive) {
  exchange_particles(archive);
  exchange_state(archive);
}

void Simulation::exchange_particles(Archive& archive) {
  exchange_frame(archive, "frame", particles_.frame);
  particles_.for_each_field([&](const char* name, auto& field) {
    exchange_buffer(archive, std::string(Archive::kParticlePrefix) + name, field);
  });
}

void Simulation::exchange_state(Archive& archive) {
  time_line_.exchange(archive);
  energy_.exchange(archive);
  if (galaxies_) galaxies_->exchange(archive);
  if (mesh_) mesh_->exchange(archive);
  archive.value("step.count", steps_);
  archive.value("step.count_in_sync", steps_in_sync_);
  archive.value("step.open", steps_open_);
  archive.value("step.mesh_bin", mesh_bin_);
  archive.value("step.mesh_acceleration", mesh_acceleration_);
  archive.value("step.deepest_bin", deepest_bin_);
  distant_.exchange(archive);
  if (distant_.count() > 0) archive.value("step.distant_bin", distant_bin_);
  archive.value("step.last_drift", last_drift_);
  archive.value("step.last_conduction", last_conduction_);
  archive.value("step.speed", speed_);
  archive.value("step.sorts", sorts_);
  archive.value("step.sorts_before", sorts_before_);
  if (!archive.same_ranks()) return;  // The next step makes new domains and trees.
  domains_.exchange(archive);
  archive.value("tree.valid", tree_valid_);
  if (!tree_valid_) return;
  tree_.exchange(archive);
  archive.value("tree.updates", updates_on_tree_);
  exchange_buffer(archive, "tree.last_kicked", last_kicked_);
  exchange_buffer(archive, "tree.last_woken", last_woken_);
  if (galaxies_) exchange_buffer(archive, "tree.last_touched", last_touched_);
  if (hydro_) hydro_->exchange(archive);
}

}  // namespace parallax::run
