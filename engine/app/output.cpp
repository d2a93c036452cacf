#include "engine/app/output.hpp"

namespace parallax::run {

void Output::write() {
  if (step_.time_line.level() > 0) return;
  const double a = step_.scale_factor();
  std::optional<double> potential = step_.plan.potential_energy;
  if (potential) potential = domain::total(*potential) + boundary_.potential_energy();
  const auto record = energy_.update(step_.particles, step_.distant, step_.time_line.time(), a,
                                     potential, step_.energy_added);
  step_.kicks.check();
  if (record) observer_.energy(*record);
  for (const Module* module : step_.modules) {
    if (const auto row = module->log_row()) observer_.log(*row);
  }
  for (const double time : step_.outputs_due())
    observer_.snapshot(step_.particles, step_.distant, step_.domains, time, a);
}

}  // namespace parallax::run
