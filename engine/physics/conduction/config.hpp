#pragma once

#include "engine/integrator/module_config.hpp"

namespace parallax {

/// Physical conduction of heat. At most one of the two conductivities is above zero.
struct ConductionConfig : ModuleConfig {
  double spitzer_fraction = 0;
  bool saturation = true;
  double conductivity = 0;
  double tolerance = 1e-6;
  int max_iterations = 2000;

  [[nodiscard]] bool enabled() const { return spitzer_fraction > 0 || conductivity > 0; }

  void add_keys(const auto& table) {
    table.add("spitzer_fraction", spitzer_fraction, {0, 1},
              "The share of Spitzer's conductivity. It needs physical units.");
    table.add("conductivity", conductivity, kNotNegative,
              "A constant conductivity instead, in erg / (s cm K) or in code units.");
    table
        .add("saturation", saturation,
             "Whether the flux is limited where the mean free path is long.")
        .by_default("`true` with Spitzer's law");
    table.add("tolerance", tolerance, {1e-9, 1e-2},
              "The residual at which a solve stops, over its particle's energy.");
    table.add("max_iterations", max_iterations, {1, 1e6}, "The most that one solve may take.")
        .may_change_on_restart();
  }

  void declare_keys(Keys& keys, Volume& volume) override;
  [[nodiscard]] bool depends_on_h() const override { return spitzer_fraction > 0; }
  void resolve(InitialState& state) override;
  [[nodiscard]] std::vector<std::string> step_columns() const override {
    return {"conduction_iterations", "conduction_residual"};
  }
};

}  // namespace parallax
