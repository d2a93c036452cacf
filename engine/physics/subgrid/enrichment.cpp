#include "engine/physics/subgrid/enrichment.hpp"

#include "engine/exec/reduce.hpp"
#include "engine/physics/sph/smoothing_kernel.hpp"
#include "engine/physics/subgrid/radii.hpp"
#include "engine/physics/subgrid/scales.hpp"

namespace parallax::subgrid {
namespace {

/// A star gives again when its age has grown by this factor: at most 50 times in a Hubble time.
constexpr float kAgeBetweenReturns = 1.2F;
constexpr float kStarNeighbourTolerance = 1.5F;
constexpr Index kStarsPerBatch = 1 << 16;  // So that their contacts fit in about 200 MB.

/// Keeps a star whose InitialMass does not suit its mass and age from vanishing.
constexpr float kMostOfStarAtOnce = 0.9F;

PARALLAX_KERNEL float age_of(const Baryons& baryons, LocalIndex i) {
  return static_cast<float>(baryons.now.myr - baryons.stars[i].birth);
}

struct PickDueStars {
  static constexpr const char* kName = "pick ageing stars";
  Baryons baryons;
  Selection active;
  float ageing;

  PARALLAX_KERNEL LocalIndex operator()(Index j) const {
    const LocalIndex i = active[j];
    if (baryons.type[i] != kStarType) return exec::kNotChosen;
    const StarState& star = baryons.stars[i];
    const float from = exec::max(ageing * static_cast<float>(star.returned_age), AgeGrid::node(0));
    return star.initial_mass > 0 && age_of(baryons, i) > from ? i : exec::kNotChosen;
  }
};

struct PopulationView {
  exec::View<const float> metallicities;
  exec::View<const Returned> returned;

  /// Between two ages.
  [[nodiscard]] PARALLAX_KERNEL Returned during(float from, float to, float metallicity) const {
    const Index row =
        exec::min(exec::count_up_to(metallicities, metallicity), metallicities.size() - 1) - 1;
    const float share =
        (metallicity - metallicities[row]) / (metallicities[row + 1] - metallicities[row]);
    Returned poor = of_row(row, from, to);
    const Returned rich = of_row(row + 1, from, to);
    for (int e = 0; e < kElements; ++e)
      poor.mass.of[e] = exec::max(Place::between(poor.mass.of[e], rich.mass.of[e], share), 0.0F);
    poor.snia = exec::max(Place::between(poor.snia, rich.snia, share), 0.0F);
    return poor;
  }

  [[nodiscard]] PARALLAX_KERNEL Returned of_row(Index row, float from, float to) const {
    const exec::View<const Returned> by_age = returned.part(row * AgeGrid::kNodes, AgeGrid::kNodes);
    const Place young = AgeGrid::place(from);
    const Place old = AgeGrid::place(to);
    const Returned &a = by_age[young.low], &b = by_age[young.high];
    const Returned &c = by_age[old.low], &d = by_age[old.high];
    Returned gained{
        {},
        Place::between(c.snia, d.snia, old.share) - Place::between(a.snia, b.snia, young.share)};
    for (int e = 0; e < kElements; ++e) {
      gained.mass.of[e] = Place::between(c.mass.of[e], d.mass.of[e], old.share) -
                          Place::between(a.mass.of[e], b.mass.of[e], young.share);
    }
    return gained;
  }
};

/// What a star has to give. Its reach is zero if that is nothing.
struct Donor {
  Probe probe;
  float per_weight;
  Vec3f velocity;
  Elements<float> ejecta;
  float heat;
};

struct ShedEjecta {
  static constexpr const char* kName = "shed ejecta";
  static constexpr Index kWork = 32;
  Baryons baryons;
  exec::View<const LocalIndex> stars;
  exec::View<const Sphere> spheres;
  PopulationView population;
  float poorest, richest;
  float snia_energy;  ///< Per mass of stars, for one explosion per Msun.
  float frame_length;
  exec::View<Donor> donors;

  PARALLAX_KERNEL Enrichment::Outcome operator()(Index s) const {
    const LocalIndex i = stars[s];
    StarState& star = baryons.stars[i];
    const Sphere& sphere = spheres[s];
    star.radius = sphere.probe.reach * frame_length;
    donors[s] = {{sphere.probe.at, 0}, 0, {}, {}, 0};
    if (sphere.weight == 0) return {};

    const float metallicity = exec::max(baryons.composition[i].metals(), 0.0F);
    const Returned returned =
        population.during(static_cast<float>(star.returned_age), age_of(baryons, i), metallicity);
    star.returned_age = age_of(baryons, i);
    if (returned.mass.total() == 0) return {};
    const float born =
        exec::min(star.initial_mass, kMostOfStarAtOnce * baryons.mass[i] / returned.mass.total());
    Donor donor{sphere.probe,
                1 / sphere.weight,
                baryons.velocity(i),
                {},
                born * returned.snia * snia_energy};
    donor.ejecta.add(returned.mass, born);
    donors[s] = donor;
    baryons.mass[i] -= donor.ejecta.total();

    Enrichment::Outcome outcome;
    outcome.made.add(donor.ejecta);
    outcome.returned = outcome.made.total();
    outcome.made.add(baryons.composition[i], -outcome.returned);
    outcome.changes.energy.snia = donor.heat;
    outcome.changes.overruns.metallicity = metallicity < poorest || metallicity > richest ? 1 : 0;
    return outcome;
  }
};

struct FindHeirs {
  static constexpr const char* kName = "find gas for ejecta";
  static constexpr Index kWork = 512;
  static constexpr std::uint32_t kTypes = 1U << kGasType;
  KernelShape shape;
  exec::View<const Donor> donors;

  [[nodiscard]] PARALLAX_KERNEL Probe probe(LocalIndex query) const { return donors[query].probe; }

  PARALLAX_KERNEL Contact operator()(LocalIndex query, const Neighbour& gas) const {
    const Donor& donor = donors[query];
    const float weight = sph::kernel_at(shape, gas.distance() * (1 / donor.probe.reach)).weight;
    return {gas.particle, query, weight * donor.per_weight, 0};
  }
};

/// Keeps the mass of each element, the momentum and the energy: what the impact takes from the
/// motion becomes heat.
struct TakeEjecta {
  static constexpr const char* kName = "take in ejecta";
  static constexpr Index kWork = 64;
  Baryons baryons;
  Contacts::View contacts;
  exec::View<const Donor> donors;

  PARALLAX_KERNEL KickResult operator()(Index p) const {
    const LocalIndex i = contacts.of(p, 0).particle;
    Elements<float> ejecta;
    Vec3f momentum{};
    float heat = 0, twice_impact = 0;
    for (Index k = 0; k < contacts.count(p); ++k) {
      const Contact& contact = contacts.of(p, k);
      const Donor& donor = donors[contact.query];
      const float mass = contact.weight * donor.ejecta.total();
      const Vec3f faster = donor.velocity - baryons.velocity(i);
      ejecta.add(donor.ejecta, contact.weight);
      momentum += faster * mass;
      twice_impact += mass * norm2(faster);
      heat += contact.weight * donor.heat;
    }
    const float before = baryons.mass[i];
    const float gained = ejecta.total();
    const float whole = before + gained;
    const Vec3f kick = momentum * (1 / whole);
    baryons.mass[i] = whole;
    baryons.composition[i].mix_in(ejecta, gained, whole);
    heat += exec::max(twice_impact - whole * norm2(kick), 0.0F) / 2 * baryons.to_physical();
    baryons.set_energy(i, (before * baryons.energy(i) + heat) / whole);
    if (!baryons.magnetism.empty())
      baryons.magnetism[i].field = baryons.magnetism[i].field * (before / whole);
    return baryons.kicker(i, kick, 1);
  }
};

}  // namespace

Enrichment::Enrichment(const Parameters& config, const Population& population)
    : config_(config),
      population_(population),
      metallicities_(population.metallicities),
      returned_(population.returned) {}

std::optional<Enrichment::Outcome> Enrichment::give_back(const Baryons& baryons,
                                                         const Vicinity& vicinity,
                                                         const domain::Owners& owners,
                                                         Selection active, bool all,
                                                         exec::Buffer<LocalIndex>& touched) {
  exec::select(active.count, PickDueStars{baryons, active, all ? 1 : kAgeBetweenReturns}, due_);
  const Index most = domain::greatest(due_.size());
  if (most == 0) return {};
  Outcome outcome;
  for (Index batch = 0; batch < most; batch += kStarsPerBatch) {
    const Index first = std::min(batch, due_.size());
    outcome.merge(serve(baryons, vicinity, owners,
                        due_.view().part(first, std::min(kStarsPerBatch, due_.size() - first))));
    contacts_.list_particles(touched);
  }
  return domain::merged(outcome);
}

Enrichment::Outcome Enrichment::serve(const Baryons& baryons, const Vicinity& vicinity,
                                      const domain::Owners& owners,
                                      exec::View<const LocalIndex> stars) {
  const StellarEvolutionConfig& config = config_.subgrid.stellar_evolution;
  const KernelShape shape = config_.hydro.kernel;
  const exec::Scratch<Sphere> spheres(stars.size());
  exec::launch(stars.size(),
               StartSpheres<StarState>{vicinity, stars, baryons.stars, spheres.view()});
  find_radii(vicinity, owners, shape, config.neighbours, kStarNeighbourTolerance, spheres.view());

  constexpr double kSolarMass = kEngineUnits.mass_g / kSolarMassesPerUnit;
  const exec::Scratch<Donor> donors(stars.size());
  Outcome outcome =
      exec::reduce(stars.size(),
                   ShedEjecta{baryons,
                              stars,
                              spheres.view(),
                              {metallicities_.view(), returned_.view()},
                              population_.poorest,
                              population_.richest,
                              static_cast<float>(config.snia_energy_erg / kSolarMass / kErgPerGram),
                              vicinity.frame_length,
                              donors.view()});
  const RemoteSearch<Donor> remote(donors.view(), owners, vicinity.travel);
  contacts_.find(vicinity, remote.queries().size(), config.neighbours,
                 FindHeirs{shape, remote.queries()});
  const Contacts::View contacts = contacts_.view();
  outcome.changes.kicks =
      exec::reduce(contacts.particles(), TakeEjecta{baryons, contacts, remote.queries()});
  return outcome;
}

}  // namespace parallax::subgrid
