#include "engine/physics/conduction/module.hpp"

#include <cmath>

#include "base/errors.hpp"

namespace parallax::conduction {
namespace {

/// Of the thermal energy, in one solve.
constexpr double kMostImbalance = 1e-5;

}  // namespace

Module::Module(run::Step& step, const ConductionConfig& config, const Volume& volume,
               sph::Module& gas)
    : run::Module(step), config_(config), volume_(volume), gas_(gas) {
  if (config.enabled()) gas.want_energy_gradients();
}

void Module::conduct() {
  const auto gradients = gas_.energy_gradients();
  if (!config_.enabled() || !gradients) return;
  const double interval = step_.time_line.diffusion_since(last_);
  last_ = step_.time_line.now();
  Exchange exchange(gas_.passes(), gas_.search(),
                    Conductivity::at(config_, volume_, gas_.config().gamma, step_.scale_factor()),
                    *gradients, interval);
  outcome_ = solve(gas_.passes(), exchange, config_);

  const auto& [iterations, residual, imbalance] = outcome_;
  if (residual > config_.tolerance) {
    throw RunError(
        "step {}, stage conduction: no convergence in {} iterations, with a residual of {:.2g}: "
        "raise conduction.max_iterations, or shorten time.max_step",
        step_.number, iterations, residual);
  }
  if (std::isfinite(residual) && std::abs(imbalance) <= kMostImbalance) return;
  throw RunError(
      "step {}, stage conduction: no convergence in single precision, whose rounding changes the "
      "thermal energy by {:.2g} of itself: lower the conductivity, or shorten time.max_step",
      step_.number, imbalance);
}

void Module::summarise(run::StepCost& cost) const {
  cost.columns["conduction_iterations"] = std::to_string(outcome_.iterations);
  cost.columns["conduction_residual"] = fmt::format("{:.3g}", outcome_.residual);
}

}  // namespace parallax::conduction
