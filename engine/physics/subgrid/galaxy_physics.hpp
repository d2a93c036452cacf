#pragma once

#include <memory>
#include <optional>

#include "engine/physics/subgrid/black_holes.hpp"
#include "engine/physics/subgrid/enrichment.hpp"
#include "engine/physics/subgrid/interstellar.hpp"
#include "engine/physics/subgrid/seeding.hpp"

namespace parallax::subgrid {

/// The subgrid physics of a step, as its stages. All ranks call each of them, in this order.
class GalaxyPhysics {
 public:
  /// `config` must outlive it. `linking` is needed for seeding alone.
  GalaxyPhysics(const RunConfig& config, std::shared_ptr<const Tables> tables,
                const std::optional<fof::Linking>& linking);

  /// For the particles of an IC.
  void start(const Particles& particles);

  /// Whether stars wait for a sort to be born.
  [[nodiscard]] bool expecting() const { return ledger_.events.conceived > ledger_.events.born; }

  /// Just before a drift. Says whether any rank's number of particles has changed.
  bool settle(Particles& particles, const Instant& now);

  /// The particles whose steps have just ended, after their closing kicks.
  struct Turn {
    Particles& particles;
    sph::Whereabouts where;
    Instant now;
    Selection active;
    bool before_output;  ///< Stars then give all that they owe, and no husks may arise.
  };

  /// Each returns the kicks that it gave.
  KickResult cool(const Turn& turn, Selection gas);
  KickResult evolve_stars(const Turn& turn);
  KickResult feed_black_holes(const Turn& turn, double core);
  void seed_black_holes(const Turn& turn);

  /// Says whether any rank has changed particles other than by kicks of active ones, and moves this
  /// rank's into `touched`, in increasing order.
  bool hand_over(exec::Buffer<LocalIndex>& touched);

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }

  /// The sum of the energy that it has added, each part times its scale factor.
  [[nodiscard]] double weighted_energy() const { return weighted_energy_; }

  void exchange(Archive& archive);

 private:
  KickResult book(const Changes& changes, const Instant& now);

  const RunConfig& config_;
  std::shared_ptr<const Tables> tables_;
  std::optional<fof::Linking> linking_;
  std::optional<Interstellar> interstellar_;
  std::optional<Enrichment> enrichment_;
  std::optional<BlackHoles> black_holes_;
  exec::Buffer<LocalIndex> touched_;
  bool any_touched_ = false;

  Lineage lineage_{};
  Ledger ledger_;
  double weighted_energy_ = 0;
};

}  // namespace parallax::subgrid
