#pragma once

#include "engine/integrator/integrator.hpp"
#include "engine/physics/boundary/distant_particles.hpp"
#include "engine/physics/boundary/resolution.hpp"
#include "engine/physics/sph/module.hpp"

namespace parallax::run {

/// Keeps the particles within a frame whose positions resolve them. In an open run it sets the
/// outliers aside as `DistantParticles`; where that cannot help, it stops the run.
class Boundary : public Module {
 public:
  /// `end` is the time at which the run ends.
  Boundary(Step& step, Integrator& integrator, const gravity::Module& gravity, sph::Module& gas,
           double end);

  // These are called before the drift, after the drift, and after the sort, respectively.
  void advance_distant();
  void take_back_distant();
  void require_resolution();

  /// The distant particles' comoving potential energy.
  [[nodiscard]] double potential_energy() const { return distant_.potential_energy(); }

  void limit_step() override;
  void exchange(Archive& archive) override;

 private:
  [[nodiscard]] bool is_open() const { return !step_.particles.frame.periodic; }
  [[nodiscard]] Outlook outlook() const;
  [[nodiscard]] Blur blur() const;
  bool set_outliers_aside();  ///< Returns whether the frame has changed.
  void resolve_new_gas(Blur found);
  void update_count() { step_.set_aside = {distant_.count(), distant_.gas()}; }

  Integrator& integrator_;
  const gravity::Module& gravity_;
  sph::Module& gas_;
  double end_;
  DistantParticles distant_;
};

}  // namespace parallax::run
