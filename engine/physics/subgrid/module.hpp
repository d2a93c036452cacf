#pragma once

#include <optional>

#include "engine/physics/sph/module.hpp"
#include "engine/physics/subgrid/black_holes.hpp"
#include "engine/physics/subgrid/enrichment.hpp"
#include "engine/physics/subgrid/interstellar.hpp"
#include "engine/physics/subgrid/seeding.hpp"

namespace parallax::subgrid {

/// Cooling, star formation, winds, stellar evolution and black holes.
class Module : public run::Module {
 public:
  /// `linking` is that of the groups in which black holes are seeded, if they are.
  Module(run::Step& step, const Parameters& config, const gravity::Module& gravity,
         const sph::Module& gas, const std::optional<fof::Linking>& linking);

  /// Its stage before the drift: adds the new stars, and removes what has been swallowed.
  void births();

  // Its stages after the closing kick, for the particles whose steps have just ended.
  void cool();
  void evolve_stars();
  void evolve_black_holes();

  void announce() const override;
  void plan() override;
  void limit_step() override;
  [[nodiscard]] std::optional<run::LogRow> log_row() const override;
  void exchange(Archive& archive) override;

 private:
  [[nodiscard]] bool enabled() const { return config_.subgrid.enabled(); }
  [[nodiscard]] bool expects_stars() const {
    return ledger_.events.conceived > ledger_.events.born;
  }
  [[nodiscard]] Clock now() const;
  [[nodiscard]] Baryons baryons() const {
    return Baryons::of(step_.particles, now(), step_.age().drift);
  }
  [[nodiscard]] Vicinity vicinity() const {
    return Vicinity::of(step_.particles, {step_.tree, step_.age(), step_.owners()});
  }
  void seed_black_holes();

  /// Adds the changes to the ledger, and returns their kicks.
  KickResult book(const Changes& changes);
  void update_count();

  Parameters config_;
  const gravity::Module& gravity_;
  const sph::Module& gas_;
  Scales scales_;
  std::optional<fof::Linking> linking_;
  std::optional<Interstellar> interstellar_;
  std::optional<Enrichment> enrichment_;
  std::optional<BlackHoles> black_holes_;

  /// The particles that this step has changed other than by kicks of active ones.
  exec::Buffer<LocalIndex> touched_;

  Lineage lineage_{};
  Ledger ledger_;
};

}  // namespace parallax::subgrid
