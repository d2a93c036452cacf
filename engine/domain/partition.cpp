#include "engine/domain/partition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

namespace parallax::domain {
namespace {

constexpr int kBisections = 24;

/// The share of its work that a particle must save, in one longest step, to change its rank.
constexpr double kCostOfMoving = 0.01;

/// Of the mean work. The samples do not resolve much less.
constexpr double kLeastGain = 0.002;

void add_sample(Sample& sum, const Sample& sample, float times = 1) {
  sum.work += times * sample.work;
  sum.particles += times * sample.particles;
  for (int level = 0; level < kWeighedLevels; ++level)
    sum.by_level[level] += times * sample.by_level[level];
}

/// Fills each piece as far as the limits allow. Equal keys cannot be parted.
std::vector<Sample> packed(const std::vector<Sample>& samples, double most_work,
                           double most_particles) {
  std::vector<Sample> pieces;
  for (const Sample& sample : samples) {
    const bool fits =
        !pieces.empty() && (pieces.back().key == sample.key ||
                            (pieces.back().work + sample.work <= most_work &&
                             pieces.back().particles + sample.particles <= most_particles));
    if (!fits) pieces.push_back({sample.key, 0, 0});
    add_sample(pieces.back(), sample);
  }
  return pieces;
}

/// In order, each with the sums of all before it, and one more for the end.
std::vector<Sample> accumulated(std::vector<Sample> samples) {
  const auto order = [](const Sample& s) { return std::tie(s.key, s.work, s.particles); };
  if (!std::ranges::is_sorted(samples, {}, &Sample::key)) std::ranges::sort(samples, {}, order);
  samples = packed(samples, 0, 0);
  samples.emplace_back();
  Sample all{};
  for (Sample& sample : samples) {
    all.key = sample.key;
    add_sample(all, std::exchange(sample, all));
  }
  return samples;
}

}  // namespace

Peaks Peaks::of(const Sample& piece) {
  Peaks peaks;
  std::ranges::copy(piece.by_level, peaks.work.begin());
  peaks.work.back() = piece.work - peaks.duration();
  return peaks;
}

void Peaks::merge(const Peaks& other) {
  for (std::size_t kind = 0; kind < work.size(); ++kind)
    work[kind] = std::max(work[kind], other.work[kind]);
}

double Peaks::duration() const { return std::accumulate(work.begin(), work.end(), 0.0); }

std::vector<Sample> seen_from(std::uint64_t origin, std::vector<Sample> samples) {
  for (Sample& sample : samples) sample.key = behind(origin, sample.key);
  std::ranges::rotate(samples, std::ranges::min_element(samples, {}, &Sample::key));
  return samples;
}

std::uint64_t best_origin(std::vector<Sample> samples, int ranks) {
  if (ranks > kMostRanksForOrigin || samples.empty()) return 0;
  samples = accumulated(std::move(samples));
  const Sample all = samples.back();
  const double share = all.work / ranks;
  const auto sum_before = [&](double work) {
    const double laps = std::floor(work / all.work);
    Sample sum = *std::ranges::lower_bound(samples.begin(), samples.end() - 1,
                                           work - laps * all.work, {}, &Sample::work);
    add_sample(sum, all, static_cast<float>(laps));
    return sum;
  };
  std::vector<double> unmoved(ranks);
  for (int rank = 0; rank < ranks; ++rank) unmoved[rank] = sum_before(rank * share).particles;
  const auto cost = [&](double start) {
    Peaks peaks;
    double moved = 0;
    Sample first = sum_before(start);
    for (int rank = 0; rank < ranks; ++rank) {
      moved += std::abs(first.particles - unmoved[rank]);
      Sample piece = sum_before(start + (rank + 1) * share);
      add_sample(piece, std::exchange(first, piece), -1);
      peaks.merge(Peaks::of(piece));
    }
    return peaks.duration() / share + kCostOfMoving * moved / all.particles;
  };
  std::pair best{cost(0) - kLeastGain, std::uint64_t{0}};
  for (const Sample& sample : std::span(samples).first(samples.size() - 1)) {
    const double start = std::remainder(sample.work, all.work);
    if (2 * std::abs(start) <= share) best = std::min(best, {cost(start), sample.key});
  }
  return best.second;
}

// Chains-on-chains partitioning, by bisection on the bottleneck (Pinar & Aykanat 2004).
std::vector<std::uint64_t> partition(std::vector<Sample> samples, int ranks,
                                     double most_particles) {
  samples = accumulated(std::move(samples));
  const Sample all = samples.back();
  const double capacity = most_particles * all.particles / ranks;
  const auto cut = [&](double most_work) {
    std::vector<std::uint64_t> starts;
    for (auto first = samples.begin(); first + 1 != samples.end() && std::ssize(starts) <= ranks;) {
      starts.push_back(starts.empty() ? 0 : first->key);
      first = std::partition_point(first + 2, samples.end(),
                                   [&](const Sample& end) {
                                     return end.work - first->work <= most_work &&
                                            end.particles - first->particles <= capacity;
                                   }) -
              1;
    }
    return starts;
  };
  double low = all.work / ranks;
  double high = std::min(all.work, low * 1024);
  for (int bisection = 0; bisection < kBisections; ++bisection) {
    const double middle = (low + high) / 2;
    (std::ssize(cut(middle)) <= ranks ? high : low) = middle;
  }

  std::vector<std::uint64_t> starts = cut(high);
  if (starts.empty()) starts.push_back(0);
  starts.resize(ranks, ~std::uint64_t{0});
  return starts;
}

Sample sum_of(const std::vector<Sample>& samples) {
  Sample sum{};
  for (const Sample& sample : samples) add_sample(sum, sample);
  return sum;
}

std::vector<Sample> coarsened(const std::vector<Sample>& samples, int count) {
  const Sample all = sum_of(samples);
  return packed(samples, all.work / count, all.particles / count);
}

}  // namespace parallax::domain
