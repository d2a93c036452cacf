#pragma once

#include "engine/integrator/module.hpp"
#include "engine/physics/gravity/mesh.hpp"
#include "engine/physics/gravity/short_range.hpp"
#include "engine/physics/gravity/step_limit.hpp"

namespace parallax::gravity {

/// TreePM gravity, in which the mesh's force has a time bin of its own.
class Module : public run::Module {
 public:
  /// `accuracy` is that of the steps.
  Module(run::Step& step, const GravityConfig& config, const Volume& volume,
         const io::Census& census, double accuracy);

  // Its stages.
  void mesh_force();
  void short_range_force();

  [[nodiscard]] const GravityConfig& config() const { return config_; }
  [[nodiscard]] double constant() const { return constant_; }
  [[nodiscard]] Softening softening() const { return Softening::at(config_, step_.scale_factor()); }
  [[nodiscard]] StepLimit step_limit() const {
    return StepLimit::at(step_, softening(), accuracy_);
  }

  /// The strength for `add_background`, which is zero unless an open run expands, and its centre.
  [[nodiscard]] double background() const { return background_; }
  [[nodiscard]] Vec3d centre() const { return census_.centre_of_mass(); }

  void announce() const override;
  void plan() override { interactions_.clear(); }
  void kick(const run::HalfKick& half) override;
  void limit_step() override;
  void summarise(run::StepCost& cost) const override;
  void exchange(Archive& archive) override;

 private:
  const GravityConfig& config_;
  const Volume& volume_;
  const io::Census& census_;
  double accuracy_, constant_, background_;
  std::optional<Mesh> mesh_;
  std::optional<ShortRange> short_range_;
  float mesh_acceleration_ = 0;                            ///< The greatest.
  std::vector<exec::Pending<std::int64_t>> interactions_;  ///< Of this step, on this rank.
};

}  // namespace parallax::gravity
