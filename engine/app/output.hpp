#pragma once

#include "engine/app/observer.hpp"
#include "engine/physics/boundary/module.hpp"

namespace parallax::run {

/// The stage that gives the observer energies, the modules' logs and snapshots.
class Output : public Module {
 public:
  Output(Step& step, Observer& observer, const Boundary& boundary, double gamma)
      : Module(step), observer_(observer), boundary_(boundary), energy_(gamma) {}

  void write();
  void exchange(Archive& archive) override { energy_.exchange(archive); }

 private:
  Observer& observer_;
  const Boundary& boundary_;
  EnergyBalance energy_;
};

}  // namespace parallax::run
