#pragma once

#include "engine/integrator/module_config.hpp"

namespace parallax {

/// Physical conduction of heat. At most one of the two conductivities is above zero.
struct ConductionConfig : ModuleConfig {
  double spitzer_fraction = 0;
  bool saturation = true;
  double conductivity = 0;  ///< A constant one, in erg / (s cm K) or code units.
  double tolerance = 1e-6;
  int max_iterations = 2000;

  [[nodiscard]] bool enabled() const { return spitzer_fraction > 0 || conductivity > 0; }

  void declare_keys(Keys& keys, Volume& volume) override;
  [[nodiscard]] bool depends_on_h() const override { return spitzer_fraction > 0; }
  void resolve(InitialState& state) override;
  [[nodiscard]] std::vector<std::string> step_columns() const override {
    return {"conduction_iterations", "conduction_residual"};
  }
};

}  // namespace parallax
