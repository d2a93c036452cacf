#include "benchmarks/limits.hpp"

#include <algorithm>

#include "engine/exec/pair_driver.hpp"
#include "engine/physics/gravity/pair_force.hpp"

namespace parallax::benchmarks {
namespace {

constexpr int kTries = 4;

/// Gravity's pair function without a tree.
struct IdealPairs {
  static constexpr const char* kName = "ideal pairs";
  static constexpr int kSources = 1000, kCrew = 1;
  using Anchor = int;
  struct Room {};
  template <class Real>
  using Target = gravity::Target<Real>;
  template <class Real>
  using Sum = gravity::Field<Real>;

  gravity::ShortRangeForce<false> pair;
  exec::View<Vec3f> results;

  PARALLAX_KERNEL static int members(Index /*group*/) { return exec::kGroupSize; }

  template <class Team>
  PARALLAX_KERNEL static Anchor anchor(Team /*team*/, Index /*group*/) {
    return 0;
  }

  template <class Lists>
  PARALLAX_KERNEL static void walk(Anchor /*unused*/, Lists& lists) {
    if constexpr (Lists::Team::kSize == 1) {
      const exec::Floats values{1, 2, 3, 4, 5, 6, 7, 8};
      while (lists.far.size < kSources) lists.far.append(0xFF, values, values, values, values);
    } else {
      const auto value = static_cast<float>(1 + Lists::Team::rank());
      for (int listed = 0; listed < kSources; listed += Lists::Team::kSize) {
        lists.far.append(1, value, value, value, value);
        lists.commit();
      }
    }
  }

  PARALLAX_KERNEL static Target<float> target(Index /*group*/, int member, Anchor /*unused*/) {
    return {splat(-static_cast<float>(member)), 1};
  }

  PARALLAX_KERNEL void store(Index group, int member, const Sum<float>& sum,
                             const Sum<float>& /*near*/, LocalIndex /*sources*/) const {
    results[group * exec::kGroupSize + member] = sum.acceleration;
  }
};

double best_pair_rate() {
  const Index groups = exec::open_device().kind == "gpu" ? 1 << 16 : 1 << 9;
  const exec::Scratch<Vec3f> results(groups * exec::kGroupSize);
  exec::PairDriver<gravity::FarSource, gravity::NearSource> driver;
  double best = 0;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const Stopwatch stopwatch;
    const exec::PairStatistics sums = driver.run({groups}, IdealPairs{{}, results.view()});
    const double seconds = exec::kWarps ? stopwatch.seconds() : sums.pair_seconds;
    best = std::max(best, static_cast<double>(sums.interactions.get()) / seconds);
  }
  return best;
}

double best_copy_rate() {
  constexpr Index kValues = Index{1} << 24;
  exec::Buffer<double> from(kValues), to(kValues);
  exec::fill(from.view(), 1);
  double best = 0;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const Stopwatch stopwatch;
    exec::copy<double>(from.view(), to.view());
    best = std::max(best, 2.0 * sizeof(double) * kValues / stopwatch.seconds());
  }
  return best;
}

}  // namespace

const Limits& Limits::measured() {
  static const Limits limits{best_pair_rate(), best_copy_rate()};
  return limits;
}

}  // namespace parallax::benchmarks
