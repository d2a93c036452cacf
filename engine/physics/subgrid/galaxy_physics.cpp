#include "engine/physics/subgrid/galaxy_physics.hpp"

#include "engine/exec/reduce.hpp"
#include "engine/physics/subgrid/births.hpp"

namespace parallax::subgrid {
namespace {

struct GreatestId {
  static constexpr const char* kName = "greatest ID";
  exec::View<const std::uint64_t> id;

  PARALLAX_KERNEL exec::Max<std::uint64_t> operator()(Index i) const { return {id[i]}; }
};

struct PickConverted {
  static constexpr const char* kName = "pick new stars";
  Selection gas;
  exec::View<const std::uint8_t> type;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    return type[gas[j]] == kGasType ? exec::kNotChosen : gas[j];
  }
};

struct PickAllHoles {
  static constexpr const char* kName = "pick seeds";
  exec::View<const std::uint8_t> type;

  PARALLAX_KERNEL LocalIndex operator()(Index i) const {
    return type[i] == kBlackHoleType ? static_cast<LocalIndex>(i) : exec::kNotChosen;
  }
};

Baryons baryons_of(const GalaxyPhysics::Turn& turn) {
  return Baryons::of(turn.particles, turn.now, turn.where.age.drift);
}

}  // namespace

GalaxyPhysics::GalaxyPhysics(const RunConfig& config, std::shared_ptr<const Tables> tables,
                             const std::optional<fof::Linking>& linking)
    : config_(config), tables_(std::move(tables)), linking_(linking) {
  if (config.subgrid.cooling.enabled) interstellar_.emplace(config, *tables_);
  if (tables_->population) enrichment_.emplace(config, *tables_->population);
  if (config.subgrid.black_holes.enabled) black_holes_.emplace(config);
}

void GalaxyPhysics::start(const Particles& particles) {
  lineage_ = Lineage::above(
      domain::merged(exec::reduce(particles.size(), GreatestId{particles.id.view()})).value);
}

bool GalaxyPhysics::settle(Particles& particles, const Instant& now) {
  const Events& events = ledger_.events;
  const bool bears = expecting();
  const bool removes = events.swallowed + events.merged > events.removed;
  if (black_holes_ && config_.subgrid.black_holes.pinning) pin_black_holes(particles);
  if (bears) book(bear_stars(particles, now, lineage_), now);
  if (removes) book(remove_husks(particles, now), now);
  return bears || removes;
}

KickResult GalaxyPhysics::cool(const Turn& turn, Selection gas) {
  if (!interstellar_) return {};
  const auto [changes, expected_stars] = interstellar_->update(baryons_of(turn), gas, lineage_);
  ledger_.expected_stars += expected_stars;
  if (changes.events.converted > 0) {
    // The first to touch any in a step.
    exec::select(gas.count, PickConverted{gas, turn.particles.type.view()}, touched_);
    any_touched_ = true;
  }
  return book(changes, turn.now);
}

KickResult GalaxyPhysics::evolve_stars(const Turn& turn) {
  if (!enrichment_) return {};
  const auto outcome =
      enrichment_->give_back(baryons_of(turn), Vicinity::of(turn.particles, turn.where),
                             turn.where.owners, turn.active, turn.before_output, touched_);
  if (!outcome) return {};
  any_touched_ = true;
  ledger_.returned += outcome->returned;
  ledger_.made.add(outcome->made);
  return book(outcome->changes, turn.now);
}

KickResult GalaxyPhysics::feed_black_holes(const Turn& turn, double core) {
  if (!black_holes_) return {};
  const auto changes = black_holes_->update(
      turn.particles, baryons_of(turn), Vicinity::of(turn.particles, turn.where), turn.where.owners,
      turn.active, {core, !turn.before_output}, touched_);
  any_touched_ |= changes.has_value();
  return book(changes.value_or(Changes{}), turn.now);
}

void GalaxyPhysics::seed_black_holes(const Turn& turn) {
  if (!linking_) return;
  const BlackHoleConfig& config = config_.subgrid.black_holes;
  const SeedRules rules{*linking_, config.seed_halo_mass / kSolarMassesPerUnit,
                        config.seed_mass / kSolarMassesPerUnit};
  const Changes changes =
      subgrid::seed_black_holes(turn.particles, baryons_of(turn), turn.where.owners, rules);
  book(changes, turn.now);
  if (changes.events.seeded == 0) return;
  exec::Buffer<LocalIndex> holes;
  exec::select(turn.particles.size(), PickAllHoles{turn.particles.type.view()}, holes);
  const Index before = touched_.size();
  touched_.resize(before + holes.size());
  exec::copy(holes.view(), touched_.view().part(before, holes.size()));
  any_touched_ = true;
}

bool GalaxyPhysics::hand_over(exec::Buffer<LocalIndex>& touched) {
  make_distinct(touched_);
  std::swap(touched, touched_);
  touched_.reset(0);
  return std::exchange(any_touched_, false);
}

KickResult GalaxyPhysics::book(const Changes& changes, const Instant& now) {
  ledger_.events.merge(changes.events);
  ledger_.overruns.merge(changes.overruns);
  ledger_.energy.merge(changes.energy);
  weighted_energy_ += now.a * changes.energy.total();
  return changes.kicks;
}

void GalaxyPhysics::exchange(Archive& archive) {
  archive.value("subgrid.id_stride", lineage_.stride);
  archive.value("subgrid.most_children", lineage_.most_children);
  archive.value("subgrid.ledger", ledger_);
  archive.value("subgrid.weighted_energy", weighted_energy_);
}

}  // namespace parallax::subgrid
