#include "engine/analysis/halos/subhalos.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "engine/analysis/halos/candidates.hpp"

// SUBFIND (Springel et al. 2001): candidates are unbound from the innermost on, and what one loses
// stays with the candidate around it.
namespace parallax::halos {
namespace {

/// A pass that removes a smaller share than this changes the potential less than the tree's error.
constexpr double kSettledShare = 1e-3;

class Unbinding {
 public:
  Unbinding(const PointSets& sets, const std::vector<Vec3f>& velocity, const Dynamics& dynamics)
      : sets_(sets), velocity_(velocity), dynamics_(dynamics) {}

  /// Removes unbound points from all candidates at once, and returns those that survive.
  [[nodiscard]] std::vector<BoundSet> run(std::vector<BoundSet> candidates) const {
    std::vector<BoundSet> bound;
    while (!candidates.empty()) {
      const PointSets current = points_of(candidates);
      const std::vector<float> depths = Forest(current).depths(dynamics_.softening);
      std::vector<BoundSet> unsettled;
      for (std::size_t c = 0; c < candidates.size(); ++c) {
        BoundSet& set = candidates[c];
        const bool settled = trim(set, std::span(depths).subspan(current.starts[c]));
        if (std::ssize(set.points) < kLeastSubhalo) continue;
        if (settled) describe(set);
        (settled ? bound : unsettled).push_back(std::move(set));
      }
      candidates = std::move(unsettled);
    }
    return bound;
  }

 private:
  [[nodiscard]] PointSets points_of(const std::vector<BoundSet>& candidates) const {
    PointSets points;
    for (const BoundSet& set : candidates) {
      for (const LocalIndex i : set.points) {
        points.offset.push_back(sets_.offset[i] - sets_.offset[set.points.front()]);
        points.mass.push_back(sets_.mass[i]);
      }
      points.end_set();
    }
    return points;
  }

  void sum_mass_and_velocity(BoundSet& set) const {
    Vec3d momentum{};
    set.subhalo.mass = 0;
    for (const LocalIndex i : set.points) {
      momentum += velocity_[i].as<double>() * sets_.mass[i];
      set.subhalo.mass += sets_.mass[i];
    }
    set.subhalo.velocity = momentum * (set.subhalo.mass > 0 ? 1 / set.subhalo.mass : 0);
  }

  /// Removes at most a quarter of the points, since the fastest also bias the mean velocity.
  bool trim(BoundSet& set, std::span<const float> depths) const {
    const std::size_t count = set.points.size();
    const auto deepest = std::ranges::max_element(depths.first(count)) - depths.begin();
    set.subhalo.centre = sets_.offset[set.points[deepest]].as<double>();
    sum_mass_and_velocity(set);

    std::vector<std::pair<double, LocalIndex>> energies;
    for (std::size_t j = 0; j < count; ++j) {
      const LocalIndex i = set.points[j];
      const Vec3d offset = sets_.offset[i].as<double>() - set.subhalo.centre;
      const Vec3d relative = velocity_[i].as<double>() - set.subhalo.velocity +
                             offset * (dynamics_.a * dynamics_.hubble);
      energies.emplace_back(
          norm2(relative) / 2 - dynamics_.gravity_constant * depths[j] / dynamics_.a, i);
    }
    std::ranges::sort(energies);
    const auto unbound = static_cast<std::size_t>(
        std::ranges::count_if(energies, [](const auto& entry) { return entry.first >= 0; }));
    set.points.resize(count - std::min(unbound, count / 4));
    for (std::size_t j = 0; j < set.points.size(); ++j) set.points[j] = energies[j].second;
    return static_cast<double>(unbound) < kSettledShare * static_cast<double>(count);
  }

  void describe(BoundSet& set) const {
    Subhalo& subhalo = set.subhalo;
    subhalo.length = std::ssize(set.points);
    sum_mass_and_velocity(set);
    std::vector<std::pair<double, float>> by_radius;
    by_radius.reserve(set.points.size());
    for (const LocalIndex i : set.points) {
      by_radius.emplace_back(std::sqrt(norm2(sets_.offset[i].as<double>() - subhalo.centre)),
                             sets_.mass[i]);
    }
    std::ranges::sort(by_radius);
    double enclosed = 0;
    for (const auto& [radius, mass] : by_radius) {
      if (enclosed < subhalo.mass / 2) subhalo.half_mass_radius = radius;
      enclosed += mass;
      const double resolved = std::max(radius, dynamics_.softening);
      const double speed =
          std::sqrt(dynamics_.gravity_constant * enclosed / (dynamics_.a * resolved));
      if (speed <= subhalo.peak_speed) continue;
      subhalo.peak_speed = speed;
      subhalo.peak_radius = resolved;
    }
  }

  const PointSets& sets_;
  const std::vector<Vec3f>& velocity_;
  Dynamics dynamics_;
};

}  // namespace

std::vector<BoundSet> find_bound_sets(const PointSets& sets, const std::vector<Vec3f>& velocity,
                                      const Dynamics& dynamics) {
  const Candidates candidates = find_candidates(Forest(sets).slopes(), sets.starts);
  const Unbinding unbinding(sets, velocity, dynamics);
  std::vector<bool> taken(sets.mass.size());
  std::vector<BoundSet> found;
  for (auto spans = candidates.by_depth.rbegin(); spans != candidates.by_depth.rend(); ++spans) {
    std::vector<BoundSet> round;
    for (const tree::Span span : *spans) {
      BoundSet set;
      std::copy_if(candidates.order.begin() + span.begin, candidates.order.begin() + span.end,
                   std::back_inserter(set.points), [&](LocalIndex i) { return !taken[i]; });
      if (std::ssize(set.points) >= kLeastSubhalo) round.push_back(std::move(set));
    }
    for (BoundSet& set : unbinding.run(std::move(round))) {
      for (const LocalIndex i : set.points) taken[i] = true;
      found.push_back(std::move(set));
    }
  }
  return found;
}

}  // namespace parallax::halos
