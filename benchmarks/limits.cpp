#include "benchmarks/limits.hpp"

#include <algorithm>

#include "engine/exec/pair_driver.hpp"
#include "engine/gravity/pair_force.hpp"

namespace parallax::benchmarks {
namespace {

constexpr int kTries = 4;

/// Gravity's pair function without a tree.
struct IdealPairs {
  static constexpr const char* kName = "ideal pairs";
  static constexpr int kSources = 1000;
  using Anchor = int;
  template <class Real>
  using Target = gravity::Target<Real>;
  template <class Real>
  using Sum = gravity::Field<Real>;

  gravity::ShortRangeForce<false> pair;
  exec::View<Vec3f> results;

  PARALLAX_KERNEL static int members(Index /*group*/) { return exec::kGroupSize; }

  PARALLAX_KERNEL static Anchor walk(Index /*group*/, exec::SourceList<gravity::FarSource>& far,
                                     exec::SourceList<gravity::NearSource>& /*near*/) {
    const exec::Floats values{1, 2, 3, 4, 5, 6, 7, 8};
    while (far.size < kSources) far.append(0xFF, values, values, values, values);
    return 0;
  }

  PARALLAX_KERNEL static Target<float> target(Index /*group*/, int member, Anchor /*unused*/) {
    return {splat(-static_cast<float>(member)), 1};
  }

  PARALLAX_KERNEL void store(Index group, int member, const Sum<float>& sum) const {
    results[group * exec::kGroupSize + member] = sum.acceleration;
  }
};

double best_pair_rate() {
  const Index groups = exec::open_device().kind == "gpu" ? 1 << 16 : 1 << 9;
  const exec::Scratch<Vec3f> results(groups * exec::kGroupSize);
  exec::PairDriver<gravity::FarSource, gravity::NearSource> driver;
  double best = 0;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const exec::PairStatistics sums = driver.run(groups, IdealPairs{{}, results.view()});
    best = std::max(best, static_cast<double>(sums.interactions) / sums.pair_seconds);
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
