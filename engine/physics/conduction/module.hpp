#pragma once

#include "engine/physics/conduction/solve.hpp"
#include "engine/physics/sph/module.hpp"

namespace parallax::conduction {

/// Conducts heat whenever all gas is active, over the time since it last was.
class Module : public run::Module {
 public:
  Module(run::Step& step, const ConductionConfig& config, const Volume& volume, sph::Module& gas);

  /// Its stage. It comes before the gas forces, so that they and the next steps follow from the new
  /// energies.
  void conduct();

  void plan() override { outcome_ = {}; }
  void summarise(run::StepCost& cost) const override;
  void exchange(Archive& archive) override { archive.value("step.last_conduction", last_); }

 private:
  const ConductionConfig& config_;
  const Volume& volume_;
  sph::Module& gas_;
  run::TimeLine::Tick last_ = 0;
  Outcome outcome_;  ///< Of this step.
};

}  // namespace parallax::conduction
