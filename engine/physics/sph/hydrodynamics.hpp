#pragma once

#include <optional>
#include <span>

#include "engine/physics/sph/density.hpp"
#include "engine/physics/sph/wake.hpp"

namespace parallax::sph {

/// The gas forces of a step, as its stages. All ranks call each of them, in this order.
class Hydrodynamics {
 public:
  explicit Hydrodynamics(const HydroConfig& config) : config_(config) {}

  struct Moment {
    std::span<const Lag> lags;  ///< By bin.
    float mesh_lag;
    int level;
    Epoch epoch;
    float least_support;
  };

  /// Picks the gas among `active`, and says whether any rank has some. If none has, the step is
  /// over. Knowing how much this rank has spares a GPU a wait.
  bool pick_active(const Particles& particles, Selection active,
                   std::optional<Index> expected = {});

  Clamped density(Particles& particles, const Whereabouts& where, const Moment& moment,
                  Timers& timers);
  void gradients(exec::View<float> energy_gradients);
  void forces();

  /// For when the active particles have their new bins.
  exec::View<const Call> wake_up_calls();

  /// For other passes over the active gas, after `density`.
  [[nodiscard]] Step& step() { return *step_; }
  [[nodiscard]] const Search& search() const { return search_; }

  [[nodiscard]] Selection active() const { return {active_.view(), active_.size()}; }
  [[nodiscard]] std::int64_t interactions() const;

  /// The cost of one particle's update, in gravity's pair interactions: an estimate.
  [[nodiscard]] float work_per_update() const {
    return static_cast<float>((1300 + 19 * config_.neighbours) * (config_.mhd ? 1.3 : 1));
  }

  const tree::NodeMaxima& node_supports(const Particles& particles, const tree::Tree& tree) {
    return near_.supply().node_supports(particles, tree);
  }
  void note_new_tree() { near_.supply().note_new_tree(); }
  void exchange(Archive& archive) { near_.supply().exchange(archive); }

 private:
  HydroConfig config_;
  Neighbourhood near_;
  exec::NeighbourDriver driver_;
  Margin margin_;
  Waker waker_;
  exec::Buffer<LocalIndex> active_;
  exec::Buffer<Lag> lags_;
  std::optional<Step> step_;
  Search search_{};  ///< For all active gas.
};

/// An IC gives the field itself, and the engine keeps it over the density, once that is known.
void divide_fields_by_density(Particles& particles);

}  // namespace parallax::sph
